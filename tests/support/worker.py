"""A real broker and Celery worker. There is no scheduler: call `wake("pipeline.sweep")` for a sweep."""

import subprocess
from collections.abc import Iterator

import pytest
from django.conf import settings

from fraudui.stack.embedded import VALKEY, embedded_services
from tests.support.command_line import CommandLine


@pytest.fixture
def broker(postgres: None) -> Iterator[str]:
    """An empty Valkey, which `wake` and the `fraudui` fixture both reach. Gives its URL."""
    with embedded_services(broker=True):
        yield settings.BROKER_URL
        VALKEY.stop()


@pytest.fixture
def worker(fraudui: CommandLine, broker: str) -> Iterator[subprocess.Popen[str]]:
    """Messages wait in the broker while it starts, so wait for their effect with `eventually`."""
    with fraudui.start("worker", "--processes", 2, env={"BROKER_URL": broker}) as process:
        yield process
        survived = process.poll() is None
        process.terminate()
    assert survived, "The worker died."
