from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.audit.models import AuditEntry
from tests.cases.pages import Page
from tests.pipeline.feeding import post
from tests.users.cast import signed_in, user, with_token

pytestmark = pytest.mark.django_db


def found(**search):
    return [entry["subject"] for entry in with_token("lead").get("/api/v1/audit/", search).json()["results"]]


@pytest.mark.parametrize(
    "statement", ["UPDATE audit_auditentry SET actor = ''", "DELETE FROM audit_auditentry", "TRUNCATE audit_auditentry"]
)
def test_the_database_refuses_to_change_the_log(statement):
    audit(user("lead"), "case.viewed", "case 1")
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)
    assert AuditEntry.objects.get().actor == "lead"


def test_a_lead_searches_by_person_deed_subject_and_day():
    audit("analyst", "case.viewed", "case 1")
    audit("analyst", "session.began", "analyst")
    audit("admin", "case.decided", "case 2")
    today = timezone.localdate(AuditEntry.objects.latest("time").time)
    assert found(actor="analyst") == ["analyst", "case 1"]
    assert found(action="case") == ["case 2", "case 1"]
    assert found(subject="case 2", since=today, until=today) == ["case 2"]
    assert found(since=today + timedelta(days=1)) == found(until=today - timedelta(days=2)) == []
    page = Page(signed_in("lead").get("/system/audit/", {"actor": "admin"})).text
    assert "case 2" in page
    assert "case 1" not in page


def test_pages_of_the_log_miss_and_repeat_nothing():
    AuditEntry.objects.bulk_create(AuditEntry(action="case.viewed", subject=number) for number in range(230))
    lead, address, seen = with_token("lead"), "/api/v1/audit/", []
    while address:
        page = lead.get(address).json()
        seen += [int(entry["subject"]) for entry in page["results"]]
        address = page["next"]
    assert seen == list(reversed(range(230)))


@pytest.mark.parametrize("search", [{"since": "yesterday"}, {"actor": "\0"}, {"cursor": "cD1ub25zZW5zZQ=="}])
def test_a_search_that_makes_no_sense_is_refused(search):
    audit("analyst", "case.viewed", "case 7")
    assert with_token("lead").get("/api/v1/audit/", search).status_code in (400, 404)
    assert "case 7" not in signed_in("lead").get("/system/audit/", search).text


def test_rows_that_were_set_aside_are_an_export_whichever_way_they_leave():
    pk = post([{"account": "100", "time": "2025-03-03T09:00:00Z"}, {"account": "100", "time": "never"}]).pk
    signed_in("lead").get(f"/data/imports/{pk}/rejects.csv").getvalue()
    with_token("admin").get(f"/api/v1/imports/{pk}/rejects/").getvalue()
    call_command("imports", "rejects", str(pk))
    entries = AuditEntry.objects.filter(action="import.rejects_exported", subject=pk).order_by("pk")
    assert [(each.actor, each.details["rows"]) for each in entries] == [("lead", 1), ("admin", 1), ("", 1)]
