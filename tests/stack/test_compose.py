"""Runs the compose file's commands without Docker: each in its own empty home, against external servers."""

import json
from contextlib import ExitStack
from pathlib import Path

import yaml

from tests.support.installation import fetch, free_port
from tests.support.waiting import eventually

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]
CALLS = b"account,time,number,duration\n1001,2025-03-03T09:00:00Z,+442079460001,60\n"


def test_only_the_web_server_is_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}

    assert published == {"web": ["${FRAUDUI_PUBLISH:-127.0.0.1:8000}:8000"]}


def test_the_services_score_a_call_with_no_disk_in_common(fraudui, broker, tmp_path):
    port = free_port()
    here = {"8000": port, "0.0.0.0": "127.0.0.1"}
    fraudui("user", "add", "ann", "--role", "admin")
    bearer = f"Bearer {fraudui('token', 'ann').stdout.strip()}"

    def scored():
        status = json.loads(fetch(port, "/api/v1/status/", Authorization=bearer))
        return (status["events"], status["pending"]) == (1, 0)

    processes = []
    with ExitStack() as stack:
        for name, service in SERVICES.items():
            if "build" in service:
                command = [here.get(word, word) for word in service["command"]]
                environment = {"BROKER_URL": broker, "FRAUDUI_SECRET_KEY": "shared", "FRAUDUI_HOME": tmp_path / name}
                processes.append(stack.enter_context(fraudui.start(*command, env=environment)))
                stack.callback(processes[-1].terminate)

        eventually(lambda: fetch(port, "/health/"))
        assert fetch(port, "/api/v1/events/calls/", CALLS, Authorization=bearer, Content_Type="text/csv")
        eventually(scored)
        assert [process.poll() for process in processes] == [None] * 4

    assert list(tmp_path.iterdir()) == []
