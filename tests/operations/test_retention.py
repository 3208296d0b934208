from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.operations import tasks
from fraudui.store.models import Event
from fraudui.store.queries import raw_records
from tests.cases.traffic import NIGHT
from tests.operations.contents import tables, tables_holding
from tests.pipeline.feeding import events, feed, post, settle, status
from tests.pipeline.weeks import ATTACK, HONEST, VICTIM, honest_call, time_of
from tests.users.cast import signed_in, user, with_token

pytestmark = pytest.mark.django_db(transaction=True)

OLD = HONEST[1] | {"id": "an-old-call"}


def recent():
    return honest_call(timezone.now() - timedelta(days=2), id="recent", account="0072")


def test_nothing_is_dropped_until_retention_is_set():
    feed([OLD])
    tasks.tidy()
    with pytest.raises(CommandError, match="Retention is off"):
        call_command("prune")
    assert Event.objects.count() == 1


def test_old_events_go_but_cases_labels_and_their_evidence_stay(settings, database_url):
    feed([OLD, *HONEST, *ATTACK, recent(), OLD | {"time": "never"}])
    case = decide(Case.objects.get(account=VICTIM).pk, user("analyst"), "fraud")
    settle()
    before = tables(database_url)
    settings.RETENTION_DAYS = 365

    tasks.tidy()

    near = [row for row in HONEST if row["account"] == VICTIM and time_of(row) > NIGHT - timedelta(days=1)]
    assert [id for (id,) in events("id")] == [*(row["id"] for row in near + ATTACK), "recent"]
    assert all(raw_records(event)[0].values["id"] == event.id for event in Event.objects.all())
    assert tables_holding(database_url, OLD["id"]) == {"store_rawblock"}, "only the row that was set aside today"
    after = tables(database_url)
    for name in "cases_case", "cases_evidence", "cases_historyentry", "labels_label", "store_profile":
        assert after[name] == before[name] != []
    assert status()["events"] == Event.objects.count()
    for part in "", "timeline/", "graph/", "events/":
        assert signed_in("analyst").get(f"/cases/{case.pk}/{part}").status_code == 200

    tasks.tidy()
    assert tables(database_url)["store_event"] == after["store_event"]


def test_records_that_still_wait_are_scored_first(settings):
    feed([recent()])
    post(HONEST + ATTACK)
    settings.RETENTION_DAYS = 365
    tasks.tidy()
    settle()
    assert Case.objects.filter(account=VICTIM).exists()


def test_an_import_that_was_dropped_whole_keeps_its_report_and_cannot_be_read_again(settings, database_url):
    origin = feed([OLD, OLD | {"time": "never"}])
    settings.RETENTION_DAYS = 365
    tasks.tidy()
    assert tables_holding(database_url, OLD["id"]) == set()
    assert signed_in("lead").get(f"/data/imports/{origin.pk}/").status_code == 200
    assert signed_in("lead").get(f"/data/imports/{origin.pk}/rejects.csv").getvalue().count(b"\n") == 1
    refusal = with_token("lead").post(f"/api/v1/imports/{origin.pk}/reread/", {}, "application/json")
    assert "older than the retention" in refusal.json()["detail"]
    with_token("lead").post(f"/api/v1/imports/{origin.pk}/withdraw/")
    settle()
    assert (status()["events"], status()["pending"]) == (0, 0)
