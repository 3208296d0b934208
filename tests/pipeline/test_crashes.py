"""Work that kills its process is set aside like any other that fails. Work whose worker was killed is not."""

import signal
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection

from fraudui.pipeline.failures.queries import failures
from fraudui.pipeline.sequence import sequence_step
from fraudui.stack.wake import wake
from scoring.streams import STREAMS
from tests.pipeline.bugs import failed, refusing, stored_ids
from tests.pipeline.feeding import account_key, as_csv, post, profiles, status
from tests.pipeline.weeks import HONEST
from tests.support.waiting import eventually

FEW = HONEST[:4]
IDS = {row["id"] for row in FEW}


@pytest.fixture(autouse=True)
def mortal(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "crashing"), prepend=":")


def sweep_until_scored():
    def is_scored():
        wake("pipeline.sweep")
        return status()["pending"] == 0

    eventually(is_scored, pause=0.5)


def test_a_record_that_crashes_workers_is_set_aside_alone_and_can_be_tried_again(worker):
    with refusing("store_event", f"id = '{FEW[1]['id']}'", "RAISE NOTICE 'SIGSEGV'"):
        post(FEW)
        sweep_until_scored()
    assert (failed(), stored_ids()) == ([("records", 1)], IDS - {FEW[1]["id"]})
    assert "Segmentation fault" in str(*failures())

    call_command("retry")
    assert (failed(), stored_ids()) == ([], IDS)


def test_an_account_that_runs_its_shard_out_of_memory_is_set_aside(request):
    post(FEW)
    sequence_step(STREAMS["calls"])
    greedy = account_key(FEW[0]["account"])
    with refusing("store_profile", f"account_key = {greedy}", "RAISE NOTICE 'SIGKILL'"):
        request.getfixturevalue("worker")
        sweep_until_scored()
    assert set(profiles()) == {account_key(row["account"]) for row in FEW} - {greedy} != set()
    assert "1 account" in str(*failures()) and "memory" in str(*failures())


def test_sound_work_is_not_set_aside_though_its_process_is_killed_ten_times_in_a_row(worker):
    with connection.cursor() as cursor:
        cursor.execute("CREATE SEQUENCE kills")
        with refusing("store_event", f"id = '{FEW[1]['id']}'", _killing(10)):
            post(FEW)
            sweep_until_scored()
        assert cursor.execute("SELECT last_value FROM kills").fetchone() == (11,)
        cursor.execute("DROP SEQUENCE kills")
    assert (failed(), stored_ids()) == ([], IDS)


def _killing(times):
    return f"IF nextval('kills') <= {times} THEN RAISE NOTICE 'SIGKILL'; END IF"


def test_with_no_server_the_third_import_gets_past_a_crash(fraudui, tmp_path):
    (path := tmp_path / "calls.csv").write_text(as_csv(FEW[:1]))
    with refusing("store_event", f"id = '{FEW[0]['id']}'", "RAISE NOTICE 'SIGSEGV'"):
        endings = [fraudui.start("import", path, "--stream=calls", "--region=GB").wait() for _ in range(3)]
    assert endings == [-signal.SIGSEGV, -signal.SIGSEGV, 1]
    assert (failed(), status()["pending"]) == ([("records", 1)] * 3, 0)
