import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def eventually(probe: Callable[[], T]) -> T:
    """The probe's first true result. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not (result := probe()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.05)
    return result
