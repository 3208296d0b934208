"""Sharing a home's embedded services between commands: the first in starts them, and the last out stops them."""

import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from fraudui.stack import places
from fraudui.stack.locks import locked, try_lock
from fraudui.stack.postgres import Postgres
from fraudui.stack.server import Server
from fraudui.stack.signals import undisturbed
from fraudui.stack.valkey import Valkey

POSTGRES = Postgres()
VALKEY = Valkey()


@contextmanager
def embedded_services(*, broker: bool = False) -> Iterator[None]:
    """Keeps the database running, and the broker if asked, unless the settings name external ones."""
    if not _needed(broker):
        yield
        return
    process = os.getpid()
    run = run_directory()
    with locked(run / "users.lock", fcntl.LOCK_SH) as users:
        try:
            ensure_running(broker=broker)
            yield
        finally:
            # A forked gunicorn worker also leaves through here, but the lock is its parent's.
            if os.getpid() == process:
                with undisturbed(), locked(run / "control.lock"):
                    fcntl.flock(users, fcntl.LOCK_UN)
                    if try_lock(users):
                        VALKEY.stop()
                        POSTGRES.stop()


def ensure_running(*, broker: bool) -> None:
    with _explained(), locked(run_directory() / "control.lock"):
        for server in _needed(broker):
            _link_sockets()
            server.ensure_running()


def run_directory() -> Path:
    with _explained():
        return places.make_private(settings.HOME / "run")


def _needed(broker: bool) -> list[Server]:
    wanted = ((POSTGRES, settings.EMBEDDED_DATABASE), (VALKEY, broker and settings.EMBEDDED_BROKER))
    return [server for server, needed in wanted if needed]


def _link_sockets() -> None:
    link = places.socket_home(settings.HOME)
    if link == settings.HOME:
        return
    # Anyone can write to /tmp, and whoever owns this directory could pose as the database.
    status = places.make_private(link.parent).lstat()
    if status.st_uid != os.geteuid() or not stat.S_ISDIR(status.st_mode) or status.st_mode & 0o077:
        raise CommandError(f"{link.parent} is not private to this user. Remove it, or use a shorter FRAUDUI_HOME.")
    if not link.is_symlink():
        link.symlink_to(settings.HOME)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"Cannot use FRAUDUI_HOME {settings.HOME}: {error}") from error
