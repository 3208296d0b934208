"""Running the whole product on one machine."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.management import CommandError

from fraudui.stack import roles
from fraudui.stack.address import Address
from fraudui.stack.command import ready_database
from fraudui.stack.daemon import POLL_SECONDS
from fraudui.stack.embedded import ensure_running, run_directory
from fraudui.stack.locks import try_lock
from fraudui.stack.roles import Role
from fraudui.stack.signals import undisturbed

CHECK_SECONDS = 1
RETRY_SECONDS = 10
logger = logging.getLogger(__name__)


@contextmanager
def serving(host: str, port: int) -> Iterator[str]:
    """Yields the URL once it answers. Everything is kept running during the block, and stopped after it."""
    address = Address(host, port)
    web = roles.web(address)
    everyone = [web, *roles.background()]
    with _sole_supervisor(everyone), ready_database(broker=True):
        address.check_free()
        with _launched(everyone):
            while not address.answers():
                if web.exited():
                    raise CommandError("The web server did not start.")
                time.sleep(POLL_SECONDS)
            with _supervised(everyone):
                yield f"http://{address.local}/"


def check_can_serve(host: str, port: int) -> None:
    """Fails as `serving` would, for a caller with long work to do first. A port held by our own orphans is freed."""
    address = Address(host, port)
    with _sole_supervisor([roles.web(address), *roles.background()]):
        address.check_free()


def wait_until_stopped() -> None:
    """Returns on Ctrl-C or SIGTERM, which is how serving normally ends."""
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(CHECK_SECONDS)


@contextmanager
def _sole_supervisor(everyone: list[Role]) -> Iterator[None]:
    with (run_directory() / "serve.lock").open("a") as lock:
        if not try_lock(lock):
            raise CommandError(f"fraudui is already serving {settings.HOME}.")
        for role in everyone:
            role.kill()  # left behind by a supervisor that was killed
        yield


@contextmanager
def _launched(everyone: list[Role]) -> Iterator[None]:
    try:
        for role in everyone:
            role.launch()
        yield
    finally:
        with undisturbed():
            for role in everyone:
                role.ask_to_stop()
            for role in everyone:
                role.wait_or_kill()


@contextmanager
def _supervised(everyone: list[Role]) -> Iterator[None]:
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.wait(CHECK_SECONDS):
            try:
                _revive(everyone)
            except (CommandError, OSError) as error:
                logger.error("%s", error)
                stopping.wait(RETRY_SECONDS)

    supervisor = threading.Thread(target=supervise, name="supervisor", daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        with undisturbed():
            stopping.set()
            supervisor.join()


def _revive(everyone: list[Role]) -> None:
    ensure_running(broker=True)
    for role in everyone:
        if role.exited():
            logger.warning("The %s stopped; starting it again.", role.name)
            role.kill()  # its children
            role.launch()
