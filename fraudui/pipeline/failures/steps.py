"""The pipeline's steps, for callers that must get past a failure. Each says whether it is worth looking again."""

from collections.abc import Callable
from functools import partial

from fraudui.pipeline.failures.setting_aside import clear_sequencer, clear_shard
from fraudui.pipeline.failures.trials import is_own_fault
from fraudui.pipeline.score import score_step
from fraudui.pipeline.sequence import sequence_step
from fraudui.stack.outage import is_conflict
from scoring.streams import Stream

FEWER_AT_ONCE = (128, 16, 4, 1)
"""A step takes many batches together. Taking fewer gets the sound ones ahead of a failure through."""


def try_sequence(stream: Stream) -> bool:
    return _past_failure(partial(sequence_step, stream), partial(clear_sequencer, stream))


def try_score(stream: Stream, shard: int) -> bool:
    return _past_failure(partial(score_step, stream, shard), partial(clear_shard, stream, shard))


def _past_failure(step: Callable[..., bool], clear: Callable[[], bool]) -> bool:
    attempts: list[Callable[[], bool]] = [step, *(partial(step, most) for most in FEWER_AT_ONCE), clear]
    for attempt in attempts:
        try:
            return attempt()
        except Exception as error:
            if is_conflict(error):
                return True
            if attempt is clear or not is_own_fault(error):
                raise
    return False
