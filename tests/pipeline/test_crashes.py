"""Work that kills its process is set aside like any other that fails. Work whose worker was killed is not."""

import signal
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection

from fraudui.pipeline.failures.queries import failures
from fraudui.stack.wake import wake
from tests.pipeline.bugs import failed, refusing, stored_ids
from tests.pipeline.feeding import account_key, as_csv, post, profiles, status
from tests.pipeline.weeks import HONEST, time_of
from tests.support.waiting import eventually
from tests.users.cast import signed_in


@pytest.fixture(autouse=True)
def mortal(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "crashing"), prepend=":")


def sweep_until_scored():
    def is_scored():
        wake("pipeline.sweep")
        return status()["pending"] == 0

    eventually(is_scored, pause=0.5)


def test_with_a_real_worker(worker):
    """One worker for all, since it is slow to start."""
    check_that_sound_work_is_not_set_aside_though_killed_ten_times_in_a_row(*HONEST[:2])
    check_that_a_record_that_crashes_is_set_aside_alone_and_can_be_tried_again(*HONEST[2:4])
    check_that_an_account_that_runs_out_of_memory_is_set_aside(HONEST[4] | {"account": HONEST[0]["account"]})


def check_that_sound_work_is_not_set_aside_though_killed_ten_times_in_a_row(first, second):
    killing = "IF nextval('tries') <= 10 THEN RAISE NOTICE 'SIGKILL'; END IF"
    with connection.cursor() as cursor:
        cursor.execute("CREATE SEQUENCE tries")
        with refusing("store_event", f"id = '{second['id']}'", killing):
            post([first, second])
            sweep_until_scored()
        tries = cursor.execute("SELECT last_value FROM tries").fetchone()
        cursor.execute("DROP SEQUENCE tries")
    assert (tries, failed(), stored_ids()) == ((11,), [], {first["id"], second["id"]})


def check_that_a_record_that_crashes_is_set_aside_alone_and_can_be_tried_again(sound, fatal):
    before = stored_ids()
    with refusing("store_event", f"id = '{fatal['id']}'", "RAISE NOTICE 'SIGSEGV'"):
        post([sound, fatal])
        sweep_until_scored()
    assert (failed(), stored_ids() - before) == ([("records", 1)], {sound["id"]})
    assert "Segmentation fault" in str(*failures())

    signed_in("lead").post("/system/status/retry/", {"stream": "calls"})
    sweep_until_scored()
    assert (failed(), stored_ids() - before) == ([], {sound["id"], fatal["id"]})


def check_that_an_account_that_runs_out_of_memory_is_set_aside(call):
    before = profiles()
    with refusing("store_peak", f"account_key = {account_key(call['account'])}", "RAISE NOTICE 'SIGKILL'"):
        post([call | {"time": (time_of(call) + timedelta(days=1)).isoformat()}])
        sweep_until_scored()
    assert (failed(), profiles()) == ([("scoring", 1)], before)
    assert "memory" in str(*failures())


def test_with_no_server_the_third_import_gets_past_a_crash(fraudui, tmp_path):
    (path := tmp_path / "calls.csv").write_text(as_csv(HONEST[:1]))
    with refusing("store_event", f"id = '{HONEST[0]['id']}'", "RAISE NOTICE 'SIGSEGV'"):
        endings = [fraudui.start("import", path, "--stream=calls", "--region=GB").wait() for _ in range(3)]
    assert endings == [-signal.SIGSEGV, -signal.SIGSEGV, 1]
    assert (failed(), status()["pending"]) == ([("records", 1)] * 3, 0)
