"""The pipeline's steps, for callers that must get past a failure. Each says whether it is worth looking again."""

from collections.abc import Callable
from functools import partial

from fraudui.pipeline import locks
from fraudui.pipeline.failures import attempts
from fraudui.pipeline.failures.crashes import witnessed
from fraudui.pipeline.failures.examination import examine
from fraudui.pipeline.failures.setting_aside import clear_sequencer, clear_shard
from fraudui.pipeline.failures.trials import is_own_fault
from fraudui.pipeline.score import score_step
from fraudui.pipeline.sequence import sequence_step
from fraudui.stack.outage import is_conflict, is_outage
from scoring.streams import Stream

FEWER_AT_ONCE = (128, 16, 4, 1)
"""A step takes many batches together. Taking fewer gets the sound ones ahead of a failure through."""
DEATHS_BEFORE_EXAMINING = 2


def try_sequence(stream: Stream) -> bool:
    return _try(stream, locks.SEQUENCER)


def try_score(stream: Stream, shard: int) -> bool:
    return _try(stream, shard)


def _try(stream: Stream, part: int) -> bool:
    if (deaths := attempts.begin(stream.name, part)) is None:
        return False
    try:
        if deaths < DEATHS_BEFORE_EXAMINING:
            did_work = is_sound = step_past_failure(stream, part)
        else:
            status = examine(stream.name, part)
            did_work, is_sound = status is not None, status == 0
    except Exception as error:
        if not is_outage(error):
            attempts.end(stream.name, part, is_sound=False)
        raise
    attempts.end(stream.name, part, is_sound=is_sound)
    return did_work


def step_past_failure(stream: Stream, part: int) -> bool:
    step: Callable[..., bool]
    if part == locks.SEQUENCER:
        step, clear = partial(sequence_step, stream), partial(clear_sequencer, stream)
    else:
        step, clear = partial(score_step, stream, part), partial(clear_shard, stream, part)

    def take(*most: int) -> bool:
        with witnessed(("step", *most)):
            return step(*most)

    tries: list[Callable[[], bool]] = [take, *(partial(take, most) for most in FEWER_AT_ONCE), clear]
    for attempt in tries:
        try:
            return attempt()
        except Exception as error:
            if is_conflict(error):
                return True
            if attempt is clear or not is_own_fault(error):
                raise
    return False
