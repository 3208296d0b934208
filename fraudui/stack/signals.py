"""How a command ends when it is asked to."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Terminated(KeyboardInterrupt):
    """Another program asked us to end."""


def _terminate(*_: object) -> None:
    raise Terminated


def unwind_on_signals() -> None:
    """Each ends a command as Ctrl-C does, so that its services are stopped. Under nohup, a hang-up stays ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, _terminate)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _terminate)


@contextmanager
def undisturbed() -> Iterator[None]:
    """For clean-up: a second Ctrl-C must not leave half the services running."""
    numbers = ENDINGS if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, lambda *_: None) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
