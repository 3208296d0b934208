from collections.abc import Iterator
from contextlib import contextmanager

from fraudui.store import bulk


@contextmanager
def sole_worker(subject: str) -> Iterator[bool]:
    """False if another process has the subject. The lock ends with its holder's connection, so a crash frees it."""
    ((held,),) = bulk.fetch("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [subject])
    try:
        yield held
    finally:
        if held:
            bulk.fetch("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [subject])
