from datetime import timedelta

import pytest

from fraudui.cases.models import Case
from tests.cases.doing import get, verdict
from tests.cases.pages import Page
from tests.cases.traffic import NIGHT, VICTIM
from tests.pipeline.feeding import account_key, feed
from tests.pipeline.weeks import ATTACK, HONEST, honest_call, later
from tests.users.cast import signed_in

pytestmark = pytest.mark.django_db(transaction=True)


def new_nodes(case, **query):
    return [node for node in get(f"cases/{case.pk}/contacts", **query) if node["new"]]


def test_ten_thousand_contacts_are_drawn_as_a_few_ranges_that_open_down_to_one_number():
    def call(place):
        time = NIGHT + timedelta(seconds=place)
        return ATTACK[0] | {
            "id": f"a{place}",
            "time": time.isoformat(),
            "number": f"+25261{place % 25:02}0{place // 25:04}",
        }

    feed(HONEST + [call(place) for place in range(10_000)])
    case = Case.objects.get(account=VICTIM)

    nodes = new_nodes(case)
    assert len(nodes) <= 11
    assert sum(node["members"] for node in nodes) == 10_000
    assert new_nodes(case, within="+25261", side="new")[0]["members"] == 400
    for _ in range(4):
        if (first := nodes[0])["members"] > 1:
            nodes = new_nodes(case, within=first["name"], side="new")
            assert sum(node["members"] for node in nodes) == first["members"]
    (event,) = get(f"cases/{case.pk}/events", contact=nodes[0]["name"])["results"]
    (record,) = get(f"cases/{case.pk}/events/{event['place']}/records")
    assert record["values"]["number"] == nodes[0]["name"]


def test_a_period_spread_over_many_numbers_is_not_hidden_behind_the_usual_ones():
    def calls(first, count, times, start):
        numbers = [f"+4420794600{first + place:02}" for place in range(count)] * times
        return [honest_call(start + timedelta(minutes=place), number=each) for place, each in enumerate(numbers)]

    feed(calls(0, 7, 2, NIGHT - timedelta(days=5)) + calls(50, 20, 1, NIGHT))
    period = {"start": NIGHT.isoformat(), "end": (NIGHT + timedelta(hours=1)).isoformat()}
    shown = get(f"accounts/{account_key(VICTIM)}/comparison", **period)["destinations"]
    assert [round(each["current"]) for each in shown] == [5, 5, 5, 0, 0, 0, 85]


def test_a_contact_shows_the_other_cases_that_share_it_and_whether_it_is_known_fraud():
    one_number = [row | {"number": "+2526123456"} for row in ATTACK]
    trial = honest_call(NIGHT - timedelta(hours=9), number="+2526123456", duration=1, cost=0)
    feed([*HONEST, trial, *one_number, *(row | {"account": "0072"} for row in later(one_number, hours=1))])
    case, other = Case.objects.get(account=VICTIM), Case.objects.get(account="0072")
    analyst = signed_in("analyst")

    def legend():
        return {each.get("name") for each in Page(analyst.get(f"/cases/{case.pk}/graph/")).figure["data"]}

    # The trial call of the evening before does not make the number a usual one.
    assert [(node["name"], node["cases"]) for node in new_nodes(case)] == [("+2526123456", [other.pk])]
    assert {"Open case", "New in the period"} <= legend()
    verdict(other, "fraud", block=["+2526123456"])
    assert new_nodes(case)[0]["listed"]
    assert {"Fraud case", "Listed, or in a fraud case"} <= legend()
