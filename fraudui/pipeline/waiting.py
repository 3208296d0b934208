"""Waiting for a stream to be scored, while helping with the work."""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event

from django.db import connection
from django.utils import timezone

from fraudui.pipeline import summaries
from fraudui.pipeline.failures.steps import try_score, try_sequence
from fraudui.pipeline.score import waiting_shards
from fraudui.pipeline.sequence import has_work
from fraudui.stack.kernels import ensure_compiled
from fraudui.store.models import LogHead, ReplayRequest, Sequencer, ShardBatch
from scoring.streams import Stream

PAUSE = 0.02
SWITCH_SECONDS = 0.0002
"""The sequencer gives up Python's lock at each array operation, and by default waits 5 ms to get it back."""


@dataclass(frozen=True)
class Waiter:
    stream: Stream
    helpers: tuple[Future[None], ...] = ()
    on_progress: Callable[[], None] = lambda: None

    def catch_up(self) -> None:
        self.wait_for(LogHead.objects.filter(stream=self.stream.name).values_list("position", flat=True).first() or 0)

    def finish(self) -> None:
        """Returns when all that is in the log now is scored, with the replays and summaries that it called for."""
        self.catch_up()
        replays = ReplayRequest.objects.filter(stream=self.stream.name, requested__lte=timezone.now())
        self._until(lambda: not replays.exists())
        self.wait_for(self._sequenced())
        self._until(lambda: summaries.catch_up() or not summaries.lagging().exists())

    def _sequenced(self) -> int:
        return Sequencer.objects.filter(stream=self.stream.name).values_list("position", flat=True).first() or 0

    def wait_for(self, position: int) -> None:
        batches = ShardBatch.objects.filter(stream=self.stream.name, position__lte=position)
        self._until(lambda: self._sequenced() >= position and not batches.exists())

    def _until(self, done: Callable[[], bool]) -> None:
        while not done():
            for helper in self.helpers:
                if helper.done():
                    helper.result()
            self.on_progress()
            time.sleep(PAUSE)
        self.on_progress()


@contextmanager
def helping(stream: Stream, on_progress: Callable[[], None] = lambda: None) -> Iterator[Waiter]:
    """Works the stream's steps in this process, under the same locks as any workers, of which there may be none."""
    ensure_compiled()
    sys.setswitchinterval(SWITCH_SECONDS)
    stop = Event()

    def repeat(step: Callable[[], bool]) -> None:
        try:
            while not stop.is_set():
                if not step():
                    stop.wait(PAUSE)
        finally:
            connection.close()

    steps = (
        lambda: has_work(stream) and try_sequence(stream),
        lambda: any(try_score(stream, shard) for shard in waiting_shards(stream)),
    )
    with ThreadPoolExecutor(len(steps)) as threads:
        try:
            yield Waiter(stream, tuple(threads.submit(repeat, step) for step in steps), on_progress)
        finally:
            stop.set()
