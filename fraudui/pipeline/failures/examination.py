"""The next steps of a shard or sequencer whose workers keep dying, taken by a program that survives it.

It is a new program because a worker may have threads, which rule out forking.
"""

import logging
import subprocess
import sys
from contextlib import suppress

from django.db import transaction

from fraudui.pipeline import locks

logger = logging.getLogger(__name__)


@transaction.atomic
def examine(stream: str, part: int) -> int | None:
    """The examiner's exit status, which is 0 if nothing died. None if another worker is examining."""
    if not locks.try_lock(stream, locks.EXAMINATIONS + part):
        return None
    logger.warning("Work on %s keeps ending its process. Trying it in a process of its own.", stream)
    command = [sys.executable, "-P", "-m", "fraudui.pipeline.failures.examiner", stream, str(part)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as examiner:
        try:
            while examiner.poll() is None:
                locks.limit_silence()  # so that this session does not pass for frozen
                with suppress(subprocess.TimeoutExpired):
                    examiner.wait(1)
        finally:
            examiner.kill()
    return examiner.returncode
