import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def eventually(probe: Callable[[], T], pause: float = 0.05) -> T:
    """The probe's first true result. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not (result := probe()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(pause)
    return result
