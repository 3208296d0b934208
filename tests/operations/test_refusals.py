"""What cannot be kept is refused, with a time to try again."""

import shutil

import pytest
from django.core.cache import cache
from django.db import connection

from fraudui.store.models import Import
from tests.pipeline.feeding import as_csv, post, settle, status
from tests.pipeline.weeks import HONEST
from tests.users.cast import signed_in, with_token

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _no_remembered_backlog(monkeypatch):
    monkeypatch.setattr("fraudui.operations.pressure.BACKLOG_REMEMBERED_SECONDS", 0)
    cache.clear()


def send(stream="calls"):
    client = with_token("ingest")
    client.raise_request_exception = False
    return client.post(f"/api/v1/events/{stream}/?region=GB", as_csv(HONEST[-2:]), "text/csv")


def test_a_long_backlog_refuses_its_own_stream_until_it_is_scored(settings):
    settings.LONGEST_BACKLOG = 10
    post(HONEST[:10])
    refusal = send()
    assert (refusal.status_code, refusal["Retry-After"]) == (429, "30")
    assert "Nothing was stored" in refusal.json()["detail"]
    assert status()["pending"] == 10
    assert send("logins").status_code == 202
    settle()
    assert send().status_code == 202


def test_an_almost_full_disk_refuses_records_but_people_can_work_on(settings):
    settings.EMBEDDED_DATABASE, settings.LEAST_FREE_BYTES = True, shutil.disk_usage(settings.HOME).total
    for refusal in send(), signed_in("lead").post("/data/upload/"):
        assert (refusal.status_code, refusal["Retry-After"]) == (503, "60")
        assert "disk is almost full" in refusal.text
    assert not Import.objects.exists()
    assert signed_in("analyst").get("/").status_code == 200


@pytest.mark.parametrize(
    ("condition", "status_code", "retry_after"),
    [("disk_full", 503, "10"), ("admin_shutdown", 503, "10"), ("division_by_zero", 500, None)],
)
def test_a_write_that_the_database_fails_is_never_acknowledged(condition, status_code, retry_after):
    with connection.cursor() as cursor:
        cursor.execute(
            f"""CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE {condition}; END $$;
                CREATE TRIGGER fail BEFORE INSERT ON store_logentry EXECUTE FUNCTION fail()"""
        )
    try:
        refusal = send()
    finally:
        with connection.cursor() as cursor:
            cursor.execute("DROP FUNCTION fail CASCADE")
    assert (refusal.status_code, refusal.get("Retry-After")) == (status_code, retry_after)
    assert refusal.json()["detail"]
    assert not Import.objects.exists()
    assert send().status_code == 202
