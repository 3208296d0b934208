import json
from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from fraudui.ingest.queries import source_warnings
from fraudui.ingest.sources import rhythm
from tests.ingest.feeding import HEADER, call, post, run, source_client
from tests.users.cast import signed_in

MONDAY = rhythm.hour_of(datetime(2024, 4, 1, tzinfo=UTC))


def office(days):
    return [MONDAY + day * 24 + hour for day in range(days) if day % 7 < 5 for hour in range(9, 18)]


@pytest.mark.parametrize("hours", [office(35), range(MONDAY, MONDAY + 900), range(MONDAY, MONDAY + 900, 24)])
def test_a_feed_that_keeps_its_rhythm_is_never_quiet(hours):
    known = []
    for now in range(hours[0], hours[-1]):
        assert not rhythm.is_unusual(known, now)
        known = rhythm.remember(known, now) if now in hours else known


@pytest.mark.parametrize(
    ("hours", "silence"),
    [(office(16), 19), (office(19), 67), (range(MONDAY, MONDAY + 48), 4), (range(MONDAY, MONDAY + 400, 24), 49)],
    ids=["an office misses a morning", "or a Monday morning", "a busy switch", "a nightly file"],
)
def test_a_feed_is_quiet_once_it_misses_its_usual_hours(hours, silence):
    assert [rhythm.is_unusual(hours, hours[-1] + each) for each in (silence - 1, silence)] == [False, True]


@pytest.mark.django_db
def test_silence_past_a_stated_limit_warns_until_dismissed(monkeypatch):
    post(source_client("pbx", "--quiet-after", "2"), HEADER + call())
    now = timezone.now()
    assert not source_warnings(now + timedelta(hours=1))

    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(hours=3))
    (warning,) = source_warnings()
    assert (warning.source, warning.kind) == ("pbx", "quiet")
    assert "pbx has sent nothing since" in signed_in("analyst").get(reverse("cases:queue")).text
    signed_in("lead").post("/data/sources/pbx/dismiss/")
    assert not source_warnings()


@pytest.mark.django_db
def test_a_changed_header_warns_and_so_does_one_that_cannot_be_read():
    pbx = source_client("pbx")
    for minute in (0, 1):
        post(pbx, HEADER + call(minute))
    assert not source_warnings()

    post(pbx, HEADER.replace("duration", "<b>len") + call())
    (warning,) = source_warnings()
    assert warning.text == "pbx changed its columns: duration (no longer sent); <b>len (new)."
    assert "&lt;b&gt;len (new)" in signed_in("lead").get("/data/").text

    run("source", "dismiss", "pbx")
    assert post(pbx, HEADER.replace("account", "line") + call()).status_code == 400
    (warning,) = source_warnings()
    assert warning.kind == "columns"
    assert "No column holds the account" in warning.text


@pytest.mark.django_db
def test_a_json_key_may_be_left_out_but_not_for_good():
    pbx, record = source_client("pbx"), {"account": "1", "time": "2024-05-01T12:00Z", "number": "100"}
    for body in (record | {"cost": 1, "note": "a"}, record, record | {"other": "b"}):
        post(pbx, json.dumps([body]))
    assert not source_warnings()
    post(pbx, json.dumps([record] * 200))
    assert [warning.text for warning in source_warnings()] == ["pbx changed its columns: cost (no longer sent)."]
