from datetime import timedelta

import pytest
from django.utils import timezone

from fraudui.cases.actions import decide
from fraudui.cases.models import Case, HistoryEntry
from fraudui.labels.actions import retract_label
from fraudui.reports.catalogue import REPORTS
from tests.cases.bare import bare_case
from tests.cases.traffic import NIGHT
from tests.users.cast import signed_in, user, with_token

pytestmark = pytest.mark.django_db


def report(name, **chosen):
    return with_token("lead").get(f"/api/v1/reports/{name}/", chosen).json()


def decided(verdict, by="analyst", start=None, **fields):
    return decide(bare_case(**fields).pk, user(by), verdict, start=start)


def redate(case, **ago):
    Case.objects.filter(pk=case.pk).update(**{name: timezone.now() - length for name, length in ago.items()})


def test_the_queue_has_its_size_by_day_and_its_ages():
    day = timedelta(days=1)
    redate(bare_case(), created=40 * day, due=39 * day)
    redate(bare_case(owner=user("analyst")), created=2 * day)
    redate(decided("legit"), created=40 * day, decided=day)
    bare_case(state="withdrawn")
    bare_case(stream="logins")
    found = report("queue", stream="calls")
    assert (found["open"], found["overdue"], found["unowned"], found["oldest_seconds"] // 86400) == (2, 1, 1, 40)
    assert [row["cases"] for row in found["ages"]] == [0, 0, 0, 1, 1]
    assert len(found["days"]) == 30
    last_days = [(row["opened"], row["decided"], row["open_at_end"]) for row in found["days"][-4:]]
    assert last_days == [(0, 0, 2), (1, 0, 3), (0, 1, 2), (0, 0, 2)]


def test_the_hit_rate_counts_judged_cases_by_rank_segment_and_detector():
    for _ in range(8):
        decided("fraud", risk=99.99, segment="shops", detector="signature")
    for verdict in ("legit", "legit", "inconclusive"):
        decided(verdict, risk=99.9, segment="shops")
    decided("inconclusive", risk=99)
    redate(decided("legit"), decided=timedelta(days=31))
    bare_case()
    found = report("hits")

    def rates(by):
        return [(row["name"], row["rate"]) for row in found[by]]

    assert rates("by_rank") == [("Top 0.01%", 1), ("Top 0.1%", 0), ("Lower", None)]
    assert rates("by_segment") == [("shops", 0.8), ("", None)]
    assert rates("by_detector") == [("signature", 1), ("ratios", 0)]
    # Wilson's interval for 8 in 10.
    assert [found["overall"][end] for end in ("low", "high")] == pytest.approx([0.4902, 0.9433], abs=1e-4)


def test_detection_is_timed_by_events_and_deciding_by_the_wall_clock():
    hour = timedelta(hours=1)
    for ran, waited, due in [(hour, 2 * hour, -hour), (3 * hour, 4 * hour, -hour), (-hour / 2, 30 * hour, 6 * hour)]:
        redate(decided("fraud", start=NIGHT - ran), created=waited, due=due, decided=0 * hour)
    redate(decided("legit", start=NIGHT - 99 * hour), created=99 * hour)
    found = report("speed")
    assert found["to_detect"] == {"cases": 3, "median_seconds": 3600, "p90_seconds": pytest.approx(2.6 * 3600)}
    assert (found["to_decide"]["cases"], found["share_in_time"]) == (3, 2 / 3)
    assert found["to_decide"]["median_seconds"] == pytest.approx(4 * 3600, abs=1)


def test_money_is_never_summed_across_currencies():
    for loss, currency in [(10, "GBP"), (5, "GBP"), (700, "JPY"), (None, "")]:
        decided("fraud").labels.update(loss=loss, currency=currency)
        bare_case(stake=loss or 0, currency=currency)
    decided("fraud").labels.update(loss=3, currency="GBP", case=None)
    (undone := decided("fraud")).labels.update(loss=999, currency="GBP")
    retract_label(undone.labels.get())
    found = report("loss")
    assert [(row["currency"], row["caught"], row["missed"]) for row in found["losses"]] == [
        ("GBP", 15, 3),
        ("JPY", 700, 0),
    ]
    assert [(row["currency"], row["amount"]) for row in found["at_stake"]] == [("GBP", 15), ("JPY", 700)]
    assert found["incidents_without_loss"] == 1


def test_a_reversal_counts_against_the_verdict_that_it_undid():
    decided("legit").history.update(time=timezone.now() - timedelta(days=2))
    decided("inconclusive")
    case = decided("fraud")
    HistoryEntry.objects.create(case=case, kind="reversed", user=user("lead"))
    HistoryEntry.objects.create(case=case, kind="decided", user=user("lead"), details={"verdict": "legit"})
    assert [list(row.values()) for row in report("analysts")["analysts"]] == [
        ["analyst", 3, 1, 1, 1, 1, 2, 1.5],
        ["lead", 1, 0, 1, 0, 0, 1, 1],
    ]
    assert report("analysts", stream="logins") == {"analysts": []}


@pytest.mark.parametrize("name", REPORTS)
def test_a_page_takes_few_queries_empty_or_full_and_refuses_a_bad_period(name, django_assert_max_num_queries):
    lead = signed_in("lead")
    assert 'empty"' in lead.get(f"/reports/{name}/").text
    for place in range(10):
        decided("fraud", segment=f"<b>{place}", due=timezone.now()).labels.update(loss=1, currency=f"<b>{place}")
    with django_assert_max_num_queries(8):
        page = lead.get(f"/reports/{name}/")
    assert page.status_code == 200
    assert "<b>" not in page.text
    refused = lead.get(f"/reports/{name}/", {"since": "1999-01-01"})
    assert (refused.status_code, "at most 1,100 days" in refused.text) == (400, True)


def test_a_day_ends_at_midnight_in_the_installs_zone_also_when_the_clocks_change(settings):
    settings.TIME_ZONE = "America/New_York"
    for moment in ("03-07T04:59", "03-08T04:59", "03-08T05:00", "03-09T03:59", "03-09T04:00", "03-10T04:00"):
        case, moment = decided("legit"), f"2026-{moment}Z"
        Case.objects.filter(pk=case.pk).update(created=moment, decided=moment)
        case.history.update(time=moment)
    period = {"since": "2026-03-07", "until": "2026-03-09"}
    days = [tuple(row.values()) for row in report("queue", **period)["days"]]
    assert days == [("2026-03-07", 1, 1, 0), ("2026-03-08", 2, 2, 0), ("2026-03-09", 1, 1, 0)]
    assert [(row["verdicts"], row["days"]) for row in report("analysts", **period)["analysts"]] == [(4, 3)]
    assert report("analysts", stream="logins", **period)["analysts"] == []
