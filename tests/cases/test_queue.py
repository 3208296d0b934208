import pytest

from fraudui.cases.models import Case
from tests.cases.bare import bare_case
from tests.cases.pages import Page
from tests.users.cast import signed_in, with_token

pytestmark = pytest.mark.django_db


def test_a_row_gives_the_rank_account_reason_stream_segment_and_time(settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    bare_case(risk=99.98, segment="students")
    text = Page(signed_in("analyst").get("/")).text
    assert "top 0.02% 0071 Calls · students Made 40 calls in an hour; usually up to 2 25 Mar 2019, 11:00 JST" in text
    assert with_token("analyst").get("/api/v1/cases/").json()["results"][0]["opened"] == "2019-03-25T02:00:00Z"


@pytest.mark.parametrize(
    ("query", "accounts"),
    [
        ({}, ["card_1", "desk-1"]),
        ({"state": "closed"}, ["desk-2"]),
        ({"state": "all"}, ["desk-2", "card_1", "desk-1"]),
        ({"stream": "payments"}, ["card_1"]),
        ({"q": "DESK"}, ["desk-1"]),
        ({"q": "_"}, ["card_1"]),
    ],
    ids=str,
)
def test_the_page_and_the_api_list_the_filtered_cases_by_risk(query, accounts):
    bare_case("desk-1", 99.91)
    bare_case("desk-2", 99.99, state="closed", verdict="legit")
    bare_case("card_1", 99.95, stream="payments")
    assert [
        case["account"] for case in with_token("analyst").get("/api/v1/cases/", query).json()["results"]
    ] == accounts
    words = Page(signed_in("analyst").get("/", query)).pieces
    assert [word for word in words if word in ("desk-1", "desk-2", "card_1")] == accounts


def test_paging_visits_every_case_once_through_ties_and_verdicts():
    cases = [bare_case(str(number), 99.9 + number % 2 / 30) for number in range(120)]
    api, address, seen = with_token("analyst"), "/api/v1/cases/", []
    while address:
        page = api.get(address).json()
        seen += [case["id"] for case in page["results"]]
        Case.objects.filter(pk__in=seen).update(state="closed")
        address = page["next"]
    assert seen == [case.pk for case in cases[1::2] + cases[::2]]


@pytest.mark.parametrize("query", ["state=odd", "stream=odd", "after=odd", "after=nan_1", "q=%00"])
def test_a_filter_that_makes_no_sense_is_named(query):
    response = with_token("analyst").get(f"/api/v1/cases/?{query}")
    assert (response.status_code, list(response.json())) == (400, [query.partition("=")[0]])
    assert "does not know" in signed_in("analyst").get(f"/?{query}", follow=True).text


def test_an_empty_queue_says_what_to_do_next():
    analyst = signed_in("analyst")
    assert "fraudui import FILE" in analyst.get("/").text
    bare_case("desk-2", state="closed", verdict="legit")
    assert "Search every state" in analyst.get("/", {"q": "desk"}).text
