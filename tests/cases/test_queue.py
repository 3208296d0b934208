from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from fraudui.cases.models import Case, Contact, HistoryEntry
from fraudui.cases.search import MOST_CONTACTS_READ, find
from fraudui.store.models import Sequencer
from tests.cases.bare import bare_case
from tests.cases.doing import get, post, queue
from tests.cases.pages import Page
from tests.cases.traffic import NIGHT
from tests.users.cast import signed_in, user, with_token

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


def test_a_row_shows_its_money_lateness_owner_and_calls_in_progress():
    Sequencer.objects.create(stream="calls", clock=NIGHT)
    late = timezone.now() - timedelta(hours=3, minutes=1)
    bare_case(stake=412, currency="USD", estimated=True, due=late, owner=user("lead"), calls_up_until=NIGHT)
    bare_case("expired", 99.91, calls_up_until=NIGHT - timedelta(hours=1))

    text = Page(signed_in("analyst").get("/")).text
    assert "est. $412.00 3 h overdue 1 min old lead" in text
    assert text.count("● Calls still up") == 1
    assert queue(only="calls_up") == queue(only="overdue") == queue(owner="lead") == ["0071"]


@pytest.mark.parametrize(
    ("sort", "order"), [("risk", "abc"), ("stake", "cba"), ("due", "bca"), ("newest", "cab"), ("decided", "cba")]
)
def test_each_sort_orders_the_pages_and_the_way_from_case_to_case(sort, order, monkeypatch):
    monkeypatch.setattr("fraudui.cases.queue.PAGE_SIZE", 1)
    cases = {
        "a": bare_case("a", 99.99, stake=1),
        "b": bare_case("b", 99.95, stake=2, due=NIGHT),
        "c": bare_case("c", 99.91, stake=3, due=NIGHT + timedelta(hours=1)),
    }
    Case.objects.filter(account="c").update(opened=NIGHT + timedelta(hours=1))
    api, address, paged = with_token("analyst"), f"/api/v1/cases/?sort={sort}", ""
    while address:
        page = api.get(address).json()
        paged, address = paged + page["results"][0]["account"], page["next"]
    assert paged == order

    first, middle, last = (f"/cases/{cases[name].pk}/" for name in order)
    for side, expected in ("above", first), ("below", last):
        assert signed_in("analyst").get(f"{middle}neighbour/{side}/?sort={sort}").url.startswith(expected)


def test_the_search_finds_a_customer_a_case_number_and_a_contact_however_it_is_written(settings):
    settings.DEFAULT_REGION = "GB"
    case, other = bare_case("desk", customer="Harbour Dental"), bare_case("card")
    case.contacts.create(field="number", value="+449098790001", events=1, new=True)
    other.contacts.create(field="ip", value="203.0.113.7", events=1, new=True)

    for text in "harbour", f"case {case.pk}", f"#{case.pk}", "+44 909 879 0001", "0044909879", "0909 879 0001":
        assert queue(q=text) == ["desk"], text
    assert queue(q="203.0.113.") == ["card"]


def test_a_saved_view_is_its_owners_own():
    bare_case()
    analyst = signed_in("analyst")
    assert (
        "Night calls" in analyst.post("/cases/views/?sort=due&stream=calls", {"name": "Night calls"}, follow=True).text
    )
    (view,) = get("views")
    assert view["query"] == "stream=calls&sort=due"
    assert get("views", "lead") == []
    assert with_token("lead").delete(f"/api/v1/views/{view['id']}/").status_code == 404
    assert list(post("views", name="Odd", query="sort=odd").json()) == ["query"]
    analyst.post(f"/cases/views/{view['id']}/delete/")
    assert get("views") == []


def test_the_queue_and_a_case_take_as_many_queries_with_many_rows_as_with_one(django_assert_num_queries):
    case, analyst = bare_case(owner=user("lead")), signed_in("analyst")
    HistoryEntry.objects.create(case=case, kind="noted", user=user("lead"))
    counts = {}
    for address in "/", f"/cases/{case.pk}/", "/api/v1/cases/":
        with CaptureQueriesContext(connection) as queries:
            analyst.get(address)
        counts[address] = len(queries)
    for _ in range(5):
        Case.objects.filter(pk=bare_case(state="closed").pk).update(account_key=case.account_key)
        bare_case(owner=user("admin"))
        HistoryEntry.objects.create(case=case, kind="noted", user=user("admin"))
    for address, count in counts.items():
        assert count <= 16
        with django_assert_num_queries(count):
            analyst.get(address)


def test_a_search_need_not_read_every_case():
    bare_case().contacts.create(field="number", value="+22245780000", events=1, new=True)
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
    assert "case_names" in Case.objects.filter(find("2224").cases).explain()


def test_a_search_says_when_it_left_cases_out():
    busy, other = bare_case(), bare_case()
    shared = {"field": "number", "events": 1, "new": True}
    Contact.objects.bulk_create(Contact(case=busy, value=f"+22245{n:06}", **shared) for n in range(MOST_CONTACTS_READ))
    Contact.objects.create(case=other, value="+22246000000", **shared)
    for text, partial in ("+2224", True), ("+22245", False):
        assert with_token("analyst").get("/api/v1/cases/", {"q": text}).json()["partial"] is partial
        assert ("left out" in Page(signed_in("analyst").get("/", {"q": text})).text) is partial
