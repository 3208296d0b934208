from datetime import timedelta

import pytest

from fraudui.labels.models import Label
from tests.cases.doing import get, post
from tests.cases.pages import Page
from tests.cases.traffic import NIGHT, VICTIM
from tests.pipeline.feeding import account_key, feed, profiles, settle
from tests.pipeline.weeks import ATTACK, HONEST
from tests.users.cast import signed_in, with_token

pytestmark = pytest.mark.django_db(transaction=True)

AFTERNOON = {"start": "2019-03-20T12:00:00Z", "end": "2019-03-20T18:00:00Z"}


@pytest.fixture(autouse=True)
def traffic():
    feed([row | {"customer": "Harbour Dental" if row["account"] != "0073" else "Other"} for row in HONEST + ATTACK])


def test_any_account_is_found_and_explained_for_any_period():
    analyst, key = signed_in("analyst"), account_key(VICTIM)
    assert [each["account"] for each in get("accounts", q="Harbour Dental")] == [VICTIM, "0072"]
    assert f"/accounts/{account_key('0073')}/" in analyst.get("/accounts/", {"q": "0073"}).text

    latest, quiet = get(f"accounts/{key}"), get(f"accounts/{key}", **AFTERNOON)
    case = get(f"cases/{latest['cases'][0]}")
    for then, now in zip(case["breakdown"]["terms"], latest["breakdown"]["terms"], strict=True):
        assert (now["metric"], now["value"]) == (then["metric"], pytest.approx(then["value"], rel=0.05))
    assert latest["other_accounts"] == [str(account_key("0072"))]
    assert quiet["breakdown"]["risk"] < 99 < latest["breakdown"]["risk"]
    assert len(get(f"accounts/{key}/events", **AFTERNOON)["results"]) == 16 * 3 + 3

    for period, words in ({}, "to high-cost numbers"), ({"start": "2018-01-01T00:00"}, "no calls in this period"):
        parts = [
            analyst.get(each["hx-get"]) for each in Page(analyst.get(f"/accounts/{key}/", period)).having("hx-get")
        ]
        assert [part.status_code for part in parts] == [200] * 6
        assert any(words in part.text for part in parts)

    for start in "2019-04-01T00:00", "0001-01-01T00:00", "2018-01-01T00:00", "odd":
        for client, root in (analyst, ""), (with_token("analyst"), "/api/v1"):
            assert client.get(f"{root}/accounts/{key}/", {"start": start, "end": NIGHT.isoformat()}).status_code == 400
    for nowhere in "5/", f"{2**64}/", "odd/", f"{key}/odd/events/", f"{key}/1_2/odd/":
        assert analyst.get(f"/accounts/{nowhere}").status_code == 404


def test_missed_fraud_is_labelled_and_leaves_the_profile_until_the_report_is_withdrawn():
    analyst, key = signed_in("analyst"), account_key("0072")
    empty = {"start": NIGHT.isoformat(), "end": (NIGHT + timedelta(hours=1)).isoformat()}
    assert post(f"accounts/{key}/reports", **empty).json() == {"start": ["The account has no calls in that period."]}

    page = analyst.post(f"/accounts/{key}/", AFTERNOON | {"fraud_kind": "hacked PBX"}, follow=True)
    assert "Fraud hacked PBX Withdraw 20 Mar 2019, 12:00 to 18:00 UTC" in Page(page).text
    label = Label.objects.get()
    assert (label.account, label.source, label.case, label.loss, label.currency) == ("0072", "report", None, 0.2, "GBP")
    settle()
    without = profiles()[key]

    assert (
        with_token("analyst").delete(f"/api/v1/accounts/{account_key(VICTIM)}/reports/{label.pk}/").status_code == 404
    )
    analyst.post(f"/accounts/{key}/reports/{label.pk}/withdraw/")
    settle()
    assert profiles()[key] != without
    assert get(f"accounts/{key}")["labels"] == []
