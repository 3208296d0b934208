import re
from datetime import timedelta

import pytest

from fraudui.cases.explanation import round_together
from scoring.breakdown import Breakdown, Finding
from tests.cases import traffic
from tests.cases.bare import bare_case
from tests.cases.doing import get, verdict
from tests.cases.pages import Page
from tests.cases.traffic import ATTACK_SIZE, NIGHT, VICTIM, imported_case
from tests.users.cast import signed_in, with_token

pytestmark = pytest.mark.django_db(transaction=True)


def part(case, name="", **query):
    response = signed_in("analyst").get(f"/cases/{case.pk}/{name and name + '/'}", query)
    assert response.status_code == 200
    return Page(response)


def trace(figure, name):
    return next(each for each in figure["data"] if each.get("name", "").startswith(name))


def links(page, containing):
    return [each["hx-get"] for each in page.having("hx-get") if containing in each["hx-get"]]


@pytest.mark.parametrize(
    ("stream", "usual", "new"),
    [
        ("calls", "+442079460000 · GB", "+4490987900… (40) · GB"),
        ("logins", "192.0.2.0 · GB", "203.0.113.… (40) · BR"),
        ("payments", "Grocer 0", "30 others"),
    ],
)
def test_a_case_of_any_stream_is_explained_drawn_and_listed(tmp_path, stream, usual, new):
    case = imported_case(tmp_path, stream, getattr(traffic, stream)())
    assert case.reason in part(case).text

    graph = part(case, "graph").figure
    assert usual in map(str.strip, trace(graph, "Usual")["text"])
    assert new in map(str.strip, trace(graph, "New")["text"])
    assert trace(graph, "New")["marker"]["symbol"] != trace(graph, "Usual")["marker"]["symbol"]

    timeline = part(case, "timeline", metric="count", step="day").figure
    assert trace(timeline, "Other")["y"] == [3] * 21
    assert trace(timeline, "Suspicious")["y"] == [ATTACK_SIZE]
    assert f"{ATTACK_SIZE} in the suspicious period" in part(case, "events").text

    # The chart's SQL and the engine's kernels read one declaration, so they must agree.
    for term in with_token("analyst").get(f"/api/v1/cases/{case.pk}/").json()["breakdown"]["terms"]:
        is_drawn = term["window"] == "day" and term["metric"] != "concurrent"
        if is_drawn and term["contribution"] and term["value"] >= ATTACK_SIZE:
            drawn = trace(part(case, "timeline", metric=term["metric"], step="hour").figure, "Suspicious")
            seconds = 60 if term["unit"] == "seconds" else 1
            assert sum(drawn["y"]) * seconds == pytest.approx(term["value"], rel=0.1), term["metric"]


def test_the_contributions_on_the_page_add_up_to_the_score_at_the_peak_and_at_the_opening(tmp_path):
    case = imported_case(tmp_path, "calls", traffic.calls())
    answer = with_token("analyst").get(f"/api/v1/cases/{case.pk}/").json()
    assert answer["account"] == VICTIM
    assert answer["opening_breakdown"]["score"] < answer["breakdown"]["score"]

    for evidence, breakdown in ("peak", answer["breakdown"]), ("opening", answer["opening_breakdown"]):
        text = part(case, evidence=evidence).text
        shown = [float(each) for each in re.findall(r"\d\N{MULTIPLICATION SIGN} [\d.]+ ([\d.]+)", text)]
        assert len(shown) == len(breakdown["terms"])
        assert shown == sorted(shown, reverse=True)
        assert sum(shown) == pytest.approx(round(breakdown["score"], 2))
        assert breakdown["reasons"][0] in text
        assert f"Version {breakdown['version']}" in text


def test_a_case_shows_each_detectors_rank_and_reasons_a_list_hit_and_attenuation():
    findings = (
        Finding("signature", "Signature", 99.98, 0.75, ("A call at night; usually never",)),
        Finding("lists", "Lists", 99.9, 0.25, ("Number +2526123 is on the high-risk list",)),
    )
    case = bare_case()
    case.evidence.update(breakdown=Breakdown(0, 0, "", 9, 0, (), findings, "A trusted heavy user").to_json())
    text = part(case).text
    assert "Signature top 0.02% A call at night; usually never. 75%" in text
    assert "List hit: Number +2526123 is on the high-risk list. Risk lowered: A trusted heavy user." in text


def test_rounded_parts_add_up_where_plain_rounding_would_not():
    assert round_together([0.334, 0.333, 0.333]) == [0.34, 0.33, 0.33]


def test_an_event_from_1980_does_not_stretch_the_timeline(tmp_path):
    rows = traffic.calls()
    case = imported_case(tmp_path, "calls", [*rows, {**rows[0], "id": "stray", "time": "1980-01-01T00:00:00Z"}])
    layout = part(case, "timeline", step="day").figure["layout"]
    assert layout["xaxis"]["range"] == ["2019-03-04 00:00", "2019-03-29 00:00"]


def test_the_timeline_follows_the_local_clock(tmp_path, settings):
    settings.TIME_ZONE = "Asia/Kolkata"
    case = imported_case(tmp_path, "calls", traffic.calls())
    for metric in "count", "new_numbers":
        bars = trace(part(case, "timeline", metric=metric, step="hour").figure, "Suspicious")
        assert (bars["x"], bars["y"]) == (["2019-03-25 07:00", "2019-03-25 08:00"], [30, 10])


def test_money_is_never_summed_across_currencies(tmp_path):
    rows = traffic.payments()
    rows[-10] |= {"currency": "JPY", "amount": 9000}
    rows[-9] |= {"status": "declined"}
    case = imported_case(tmp_path, "payments", rows)
    assert (case.stake, case.currency) == (9500, "EUR")
    assert "€9,500 · 9,000 JPY" in part(case, "events").text
    assert trace(part(case, "timeline", metric="amount").figure, "Suspicious")["y"] == [9750]


def test_paging_reaches_every_event_and_each_opens_to_its_raw_record(tmp_path):
    rows = [row | {"trunk": f"trunk of {row['id']}"} for row in traffic.calls()]
    case, analyst = imported_case(tmp_path, "calls", rows), signed_in("analyst")
    pages = [part(case, "events")]
    while older := links(pages[-1], "before="):
        pages.append(Page(analyst.get(older[0])))
    events = [link for page in pages for link in links(page, "/records/")]

    assert len(set(events)) == len(events) == sum(row["account"] == VICTIM for row in rows)
    assert sum(page.pieces.count("◆") - 1 for page in pages) == ATTACK_SIZE
    assert Page(analyst.get(links(pages[2], "after=")[0])).text == pages[1].text
    newest = Page(analyst.get(events[0])).text
    assert f"calls.csv, line {len(rows) + 1}" in newest
    assert rows[-1]["trunk"] in newest
    for nowhere in "records/?place=1_1", "records/?place=odd", "odd/", f"events/?before={10**30}_1":
        assert analyst.get(f"/cases/{case.pk}/{nowhere}").status_code == 404


def test_a_call_that_was_never_closed_reads_expired(tmp_path):
    rows = traffic.calls()
    rows[-5] |= {"status": "active"}
    later = {**rows[1], "id": "later", "time": (NIGHT + timedelta(days=5)).isoformat()}
    text = part(imported_case(tmp_path, "calls", [*rows, later]), "events").text
    assert "expired" in text
    assert "active" not in text


def test_the_week_the_destinations_and_the_report_show_the_night_of_the_attack(tmp_path):
    case = imported_case(tmp_path, "logins", traffic.logins())
    week = part(case, "week").figure
    usual, current = (set(zip(each["y"], each.get("base", each["x"]), strict=True)) for each in week["data"])
    assert {(day, round(hour)) for day, hour in usual} == {(day, hour) for day in range(7) for hour in (9, 13, 17)}
    assert (NIGHT.weekday(), NIGHT.hour) in current
    assert "Brazil \N{EN DASH} 100% United Kingdom 100% \N{EN DASH}" in part(case, "destinations").text
    compared = get(f"cases/{case.pk}/comparison")
    assert {"weekday": 0, "hour": 2, "usual": 0, "current": ATTACK_SIZE} in compared["week"]
    assert compared["destinations"][0] == {"name": "Brazil", "usual": 0, "current": 100}

    verdict(case, "fraud", kind="brute force", note="Reset the password", start=NIGHT + timedelta(minutes=30))
    report = part(case, "report").text
    assert report.count("203.0.113.") >= 10
    assert "203.0.113.29 BR" not in report
    for words in case.reason, "All 10", "Closed as fraud (brute force) by analyst Reset the password":
        assert words in report


def test_the_one_login_that_succeeded_is_counted_and_a_click_away(tmp_path):
    logins = traffic.logins()
    logins[-5]["status"] = "success"
    case = imported_case(tmp_path, "logins", logins)
    assert f"Failure {ATTACK_SIZE - 1} Success 1" in part(case, "events").text
    assert "failure" not in part(case, "events", status="success").text
    found = with_token("analyst").get(f"/api/v1/cases/{case.pk}/events/?status=success").json()["results"]
    assert [each["values"]["id"] for each in found if each["suspicious"]] == [logins[-5]["id"]]
