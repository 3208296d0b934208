import pytest

from fraudui.cases.models import Case
from fraudui.labels.models import Label
from tests.cases.bare import bare_case
from tests.cases.campaign import COSTS, one_ring_campaign
from tests.cases.doing import change, get, queue, shown, undo, undo_verdict, verdict
from tests.cases.pages import Page
from tests.pipeline.feeding import account_key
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


def test_a_campaign_lists_its_accounts_and_labels_only_those_hit_and_not_left_out(campaign):
    analyst, address = signed_in("analyst"), f"/cases/{campaign.pk}/"
    page = Page(analyst.get(address))
    assert "It touched 4 accounts in all, of which 3 called back." in page.text
    assert "rung Only targeted" in page.text
    assert {each["account"]: each["money"] for each in get(f"cases/{campaign.pk}/accounts")} == COSTS | {"rung": 0}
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
