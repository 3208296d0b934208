"""Messages only say where to look. Each task does a bounded share of the work, so that no stream starves another."""

from celery import shared_task

from fraudui.pipeline import summaries
from fraudui.pipeline.failures.steps import try_score, try_sequence
from fraudui.pipeline.locks import end_stuck_sessions
from fraudui.pipeline.score import waiting_shards
from fraudui.pipeline.sequence import has_work
from fraudui.stack.wake import wake
from scoring.streams import STREAMS


@shared_task(name="pipeline.sequence")
def sequence(stream: str) -> None:
    # The second look is outside the lock, so an entry whose own message found the lock taken is not left waiting.
    if has_work(STREAMS[stream]) and try_sequence(STREAMS[stream]) and has_work(STREAMS[stream]):
        wake("pipeline.sequence", stream)


@shared_task(name="pipeline.score")
def score(stream: str, shard: int) -> None:
    if not try_score(STREAMS[stream], shard):
        return
    # Besides this shard's next batches, others may have been waiting for this one before a new version.
    if waiting := waiting_shards(STREAMS[stream]):
        wake("pipeline.score", stream, waiting[0])
        if shard in waiting[1:]:
            wake("pipeline.score", stream, shard)
    elif has_work(STREAMS[stream]):
        wake("pipeline.sequence", stream)


@shared_task(name="pipeline.summarise")
def summarise() -> None:
    summaries.catch_up()


@shared_task(name="pipeline.end_stuck_sessions")
def end_stuck() -> None:
    """On the other queue too: the sweep's own workers may be the frozen ones, with cases locked."""
    end_stuck_sessions(list(STREAMS))


@shared_task(name="pipeline.sweep")
def sweep() -> None:
    end_stuck_sessions(list(STREAMS))
    for stream in STREAMS.values():
        if has_work(stream):
            wake("pipeline.sequence", stream.name)
        for shard in waiting_shards(stream):
            wake("pipeline.score", stream.name, shard)
