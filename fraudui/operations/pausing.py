import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction

from fraudui.pipeline import locks

RETRY_SECONDS = 0.005
# In this order: a bulk import waits for the sequencer, and the shards run dry once the sequencer is held.
EVERYTHING = (locks.BULK_IMPORT, locks.SEQUENCER, *range(locks.SHARDS))


@contextmanager
def paused(stream: str, parts: Sequence[int] = EVERYTHING) -> Iterator[None]:
    """A transaction during which these parts of the pipeline wait. Records are still accepted."""
    with transaction.atomic():
        for part in parts:
            while not locks.try_lock(stream, part):
                time.sleep(RETRY_SECONDS)
        yield
