"""File locks. The kernel releases one when its last holder dies, so kill -9 leaves nothing stale."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


@contextmanager
def locked(path: Path, mode: int = fcntl.LOCK_EX) -> Iterator[TextIO]:
    with path.open("a") as file:
        fcntl.flock(file, mode)
        yield file


def try_lock(file: TextIO, mode: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
