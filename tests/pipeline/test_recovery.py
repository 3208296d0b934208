"""PostgreSQL holds the work, so neither a lost message nor a lost worker loses any."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.db import OperationalError, connection, transaction

from fraudui.cases.models import Case
from fraudui.celery import app
from fraudui.pipeline import locks
from fraudui.pipeline.sequence import sequence_step
from fraudui.stack.wake import wake
from fraudui.store import bulk
from fraudui.store.models import FailedWork
from scoring.streams import STREAMS
from tests.cases import traffic
from tests.pipeline.feeding import feed, open_cases, peaks, post, profiles, settle, start_again, status
from tests.pipeline.weeks import ATTACK, HONEST
from tests.support.waiting import eventually


def test_the_scheduled_sweep_finds_work_whose_messages_were_lost(request):
    # No broker runs yet. The calls are left waiting for their shards, and the logins for the sequencer.
    post(HONEST + ATTACK)
    sequence_step(STREAMS["calls"])
    post(traffic.logins(), "logins")
    assert status()["pending"] > 0

    request.getfixturevalue("worker")
    wake(app.conf.beat_schedule["pipeline.sweep"]["task"])

    eventually(lambda: status()["pending"] == 0)
    assert {stream for stream, *_ in open_cases()} == {"calls", "logins"}


def test_a_step_that_dies_halfway_is_done_again_and_counts_once(monkeypatch):
    feed(HONEST + ATTACK)
    expected = peaks(), profiles(), open_cases()
    start_again()

    with monkeypatch.context() as patch, pytest.raises(psycopg.OperationalError):
        patch.setattr(Case, "save", lambda *_, **__: bulk.fetch("SELECT pg_terminate_backend(pg_backend_pid())"))
        feed(HONEST + ATTACK)
    assert status()["pending"] > 0
    assert not FailedWork.objects.exists()
    settle()

    assert (peaks(), profiles(), open_cases()) == expected


def from_another_worker(work):
    def then_hang_up():
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(then_hang_up).result()


def test_a_frozen_worker_loses_its_shard_but_a_busy_one_keeps_it():
    def is_free():
        return from_another_worker(lambda: locks.try_lock("calls", 0))

    with pytest.raises(OperationalError), transaction.atomic():
        assert locks.try_lock("calls", 0)
        from_another_worker(lambda: locks.end_stuck_sessions(["calls"]))
        assert not is_free()

        from_another_worker(lambda: locks.end_stuck_sessions(["calls"], silence="0 seconds"))
        eventually(is_free)
