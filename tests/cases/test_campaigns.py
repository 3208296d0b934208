from datetime import timedelta

import pytest

from fraudui.cases.campaigns import accounts_for
from fraudui.cases.models import Case
from fraudui.labels.models import Label
from scoring.breakdown import Breakdown, Term
from tests.cases.bare import bare_case
from tests.cases.campaign import COSTS, one_ring_campaign, sum_up
from tests.cases.doing import change, get, queue, shown, undo, undo_verdict, verdict
from tests.cases.pages import Page
from tests.cases.traffic import NIGHT
from tests.pipeline.feeding import account_key, feed
from tests.users.cast import signed_in, user

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def campaign():
    return one_ring_campaign()


def losses():
    return dict(Label.objects.standing().values_list("account", "loss"))


def own_case(account, **fields):
    case = bare_case(account, **fields)
    Case.objects.filter(pk=case.pk).update(account_key=account_key(account))
    return case


def with_heavy_use(case):
    term = Term("count", "Calls made", "Made {} calls", None, "hour", 0, 80, 2, 10, 8, 1, "", 3)
    case.evidence.update(breakdown=Breakdown(0, 0, "", 30, 3, (term,)).to_json())
    return case


def test_a_campaign_lists_its_accounts_and_labels_only_those_hit_and_not_left_out(campaign):
    analyst, address = signed_in("analyst"), f"/cases/{campaign.pk}/"
    page = Page(analyst.get(address))
    assert "It touched 4 accounts in all, of which 3 called back." in page.text
    assert "rung Only targeted" in page.text
    assert {each["account"]: each["money"] for each in get(f"cases/{campaign.pk}/accounts")} == COSTS | {"rung": 0}
    for account, told in ("rung", "It only targeted this account."), (next(iter(COSTS)), "It hit this account."):
        assert told in Page(analyst.get(f"/accounts/{account_key(account)}/")).text
    for name in "timeline", "graph", "events", "report":
        assert analyst.get(f"{address}{name}/").status_code == 200

    analyst.post(address, page.sent_by("verdict") | {"verdict": "fraud", "exceptions": account_key("called-3")})
    assert losses() == {"called-1": 3, "called-2": 1}

    revision = Page(analyst.get(address)).sent_by("verdict")
    analyst.post(address, revision | {"verdict": "fraud", "loss": 100})
    assert losses() == {"called-1": 75, "called-2": 25}
    assert list(verdict(campaign, "fraud", revise=True, exceptions=[5]).json()) == ["exceptions"]


def test_fraud_closes_the_hit_accounts_own_cases_unless_a_colleague_has_them_and_undoing_opens_them(campaign):
    free, _, _ = own_case("called-1"), own_case("called-2", owner=user("lead")), own_case("rung")
    verdict(campaign, "fraud", kind="wangiri")

    assert queue() == ["called-2", "rung"]
    assert sorted(Label.objects.values_list("account", "case", "kind")) == [
        ("called-1", free.pk, "wangiri"),
        ("called-2", campaign.pk, "wangiri"),
        ("called-3", campaign.pk, "wangiri"),
    ]
    undo_verdict(campaign)
    assert queue() == ["+2224578", "called-1", "called-2", "rung"]
    assert losses() == {}


def test_a_campaign_is_headed_by_its_counted_reach_in_the_queue_and_on_its_page(campaign):
    reason = "Range +2224578 rang 4 accounts briefly"
    assert shown(campaign)["reason"] == reason
    assert f"{reason}. It touched 4" in Page(signed_in("analyst").get(f"/cases/{campaign.pk}/")).text


def test_a_campaign_that_only_hits_keeps_the_reason_of_its_evidence(campaign):
    campaign.touches.update(hit=True)
    campaign.reason = "Range +2224578 was part of confirmed fraud on 3 accounts, last 2 days before"
    sum_up(campaign)
    assert "confirmed fraud" in shown(campaign)["reason"]


def test_fraud_leaves_open_an_own_case_that_the_campaign_does_not_account_for(campaign):
    earlier, busy, _ = own_case("called-1"), own_case("called-2"), with_heavy_use(own_case("called-3"))
    Case.objects.filter(pk=earlier.pk).update(opened=NIGHT - timedelta(hours=3))
    call = {"account": "called-2", "number": "+442079460001", "duration": 5}
    feed([call | {"id": f"own-{n}", "time": (NIGHT + timedelta(minutes=20 + n)).isoformat()} for n in range(3)])
    with_heavy_use(busy)

    verdict(campaign, "fraud")
    assert queue() == ["called-1", "called-2"]
    assert set(losses()) == {"called-1", "called-2", "called-3"}


def test_a_wave_accounts_for_no_heavy_use_even_where_it_took_in_every_event(campaign):
    campaign.stream, campaign.link = "logins", "wave"
    light, heavy = own_case("called-1"), with_heavy_use(own_case("called-2"))
    assert [accounts_for(campaign, Case.objects.get(pk=each.pk)) for each in (light, heavy)] == [True, False]


def test_sums_of_money_carry_no_noise_of_floats(campaign):
    call = {"account": "cheap", "number": "+442079460001", "currency": "GBP", "time": NIGHT.isoformat()}
    feed([call | {"id": "a", "cost": 0.1}, call | {"id": "b", "cost": 0.2}])
    case = Case.objects.get(pk=own_case("cheap").pk)
    sum_up(case)
    verdict(case, "fraud")
    assert (shown(case)["stake"], losses()) == (0.3, {"cheap": 0.3})


def test_a_bulk_verdict_on_a_campaign_and_one_of_its_accounts_is_undone_as_a_whole(campaign):
    response = change("fraud", campaign, own_case("called-1"), note="One attack")
    assert (len(response.json()["done"]), response.json()["refused"]) == (2, [])
    undone = undo(response).json()
    assert (len(undone["done"]), undone["refused"], losses()) == (2, [], {})


def test_a_harmless_campaign_does_not_clear_an_account_under_suspicion_of_its_own(campaign):
    suspect = own_case("called-1")
    verdict(campaign, "legit")
    assert set(losses()) == {"called-2", "called-3"}
    assert shown(suspect)["state"] == "open"


def test_a_reopened_campaign_labels_no_hit_twice(campaign):
    verdict(campaign, "fraud")
    Case.objects.filter(pk=campaign.pk).update(state="open", reopened_after=campaign.end)
    verdict(campaign, "fraud")
    assert Label.objects.count() == 3
