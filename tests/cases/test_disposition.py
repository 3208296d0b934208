from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection

from fraudui.cases.models import Case, HistoryEntry
from fraudui.labels.models import Label
from fraudui.lists.models import Entry
from fraudui.store.models import LogEntry
from tests.cases.bare import END, bare_case
from tests.cases.doing import at_once, history, post, undo_verdict
from tests.cases.pages import Page
from tests.cases.traffic import NIGHT
from tests.users.cast import signed_in, with_token

pytestmark = pytest.mark.django_db


def decide(case, client=None, **body):
    return (client or with_token("analyst")).post(f"/api/v1/cases/{case.pk}/disposition/", body, "application/json")


def decide_on_the_page(case, verdict, query="", **changes):
    analyst, address = signed_in("analyst"), f"/cases/{case.pk}/{query}"
    return analyst.post(address, Page(analyst.get(address)).sent_by("verdict") | {"verdict": verdict, **changes})


@pytest.mark.parametrize("verdict", ["fraud", "legit"])
def test_a_verdict_closes_the_case_and_writes_its_history_and_label(verdict):
    case = bare_case()
    answer = decide(case, verdict=verdict, kind="hacked PBX", note="Called the owner").json()

    assert (answer["state"], answer["verdict"]) == ("closed", verdict)
    assert [(entry["user"], entry["note"]) for entry in answer["history"]] == [("analyst", "Called the owner")]
    label = Label.objects.get(case=case, account_key=case.account_key)
    assert (label.label, label.kind, label.start, label.end) == (verdict, "hacked PBX", NIGHT, END)
    assert LogEntry.objects.get(kind="label", subject=label.pk).position == label.position


def test_an_inconclusive_verdict_closes_the_case_with_no_label():
    assert decide(bare_case(), verdict="inconclusive").json()["state"] == "closed"
    assert not Label.objects.exists()


def test_nothing_is_kept_when_the_label_cannot_be_written():
    case = bare_case()
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE labels_label ADD CHECK (false)")
    with pytest.raises(Exception, match="check constraint"):
        decide(case, verdict="fraud")
    assert Case.objects.get().state == "open"
    assert not HistoryEntry.objects.exists()


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "verdict"),
        ({"verdict": "maybe"}, "verdict"),
        ({"verdict": "fraud", "note": "\0"}, "note"),
        ({"verdict": "fraud", "start": "yesterday"}, "start"),
        ({"verdict": "fraud", "start": "0019-03-25T00:00Z"}, "start"),
        ({"verdict": "fraud", "end": "2018-03-25T00:00Z"}, "end"),
        ({"verdict": "fraud", "end": "2919-03-25T00:00Z"}, "end"),
    ],
    ids=str,
)
def test_a_bad_disposition_names_its_field_and_leaves_the_case_open(body, field):
    response = decide(bare_case(), **body)
    assert (response.status_code, list(response.json())) == (400, [field])
    assert Case.objects.get().state == "open"


def test_a_second_verdict_is_refused_with_who_decided_what():
    case = bare_case()
    analyst, address = signed_in("analyst"), f"/cases/{case.pk}/"
    form = Page(analyst.get(address)).sent_by("verdict") | {"verdict": "fraud"}
    decide(case, with_token("lead"), verdict="legit")
    for response in decide(case, verdict="fraud"), analyst.post(address, form):
        assert response.status_code == 409
        assert "already closed as legit by lead" in response.text
    assert Label.objects.get().label == "legit"


@pytest.mark.django_db(transaction=True)
def test_of_verdicts_given_at_once_only_one_counts():
    case, clients = bare_case(), [with_token("analyst") for _ in range(6)]
    assert (
        sorted(at_once(lambda client: decide(case, client, verdict="fraud").status_code, clients)) == [200] + [409] * 5
    )
    assert Label.objects.count() == 1


def test_the_prefilled_period_covers_the_whole_case_in_any_zone(settings):
    settings.TIME_ZONE = "America/New_York"
    decide_on_the_page(bare_case(), "fraud")
    label = Label.objects.get()
    assert label.start == NIGHT
    assert END <= label.end < END + timedelta(seconds=1)


def test_a_period_may_lie_in_the_hour_that_repeats_when_clocks_go_back(settings):
    settings.TIME_ZONE = "Europe/London"
    decide_on_the_page(bare_case(), "fraud", start="2019-10-27T01:10", end="2019-10-27T01:20")
    label = Label.objects.get()
    assert label.start == datetime(2019, 10, 27, 0, 10, tzinfo=UTC)
    assert label.end == datetime(2019, 10, 27, 1, 20, tzinfo=UTC)


def test_a_mistake_in_the_form_keeps_what_was_typed():
    response = decide_on_the_page(bare_case(), "fraud", end="2018-01-01T00:00", note="A long story")
    assert response.status_code == 400
    assert "ends before it starts" in response.text
    assert "A long story" in response.text


def test_after_a_verdict_comes_the_next_open_case_of_the_stream_being_worked():
    first, second, payment = bare_case(risk=99.99), bare_case(risk=99.91), bare_case(risk=99.95, stream="payments")
    assert decide_on_the_page(first, "fraud", "?stream=calls").url == f"/cases/{second.pk}/?stream=calls"
    assert decide_on_the_page(second, "inconclusive").url == f"/cases/{payment.pk}/"
    assert decide_on_the_page(payment, "inconclusive").url == "/"


def test_legit_on_the_page_needs_a_reason_and_drops_what_was_filled_in_for_fraud():
    case = bare_case()
    assert "Choose a reason" in decide_on_the_page(case, "legit").text
    decide_on_the_page(case, "legit", reason="travel", quiet_days=30, fraud_kind="SIM box", holder="fraudulent", loss=5)

    label = Label.objects.get()
    assert (label.kind, label.holder, label.loss) == ("travel", "", None)
    assert Case.objects.get().quiet_until == label.end + timedelta(days=30)


def test_fraud_that_went_on_while_the_page_was_open_is_labelled_too():
    case, analyst = bare_case(), signed_in("analyst")
    form = Page(analyst.get(f"/cases/{case.pk}/")).sent_by("verdict")
    Case.objects.update(end=END + timedelta(minutes=5))
    analyst.post(f"/cases/{case.pk}/", form | {"verdict": "fraud"})
    assert Label.objects.get().end == END + timedelta(minutes=5)


def test_revising_and_undoing_replace_the_label_and_the_list_entries_and_keep_the_history():
    case = bare_case()
    case.contacts.create(field="number", value="+2526123", events=3, new=True)
    assert list(decide(case, verdict="fraud", block=["+15550100"]).json()) == ["block"]
    decide(case, verdict="fraud", block=["+2526123"], holder="compromised", loss=12.5)
    assert Label.objects.values_list("holder", "loss").get() == ("compromised", 12.5)
    assert Entry.objects.values_list("kind", "value", "removed_position").get() == ("block", "+2526123", None)

    revised = decide(case, verdict="legit", revise=True).json()
    assert Label.objects.standing().get().label == "legit"
    assert Entry.objects.get().removed_position
    assert post(f"changes/{revised['history'][-1]['change']}/undo").status_code == 409

    assert undo_verdict(case).json()["state"] == "open"
    assert not Label.objects.standing().exists()
    assert history(case) == [
        "Closed as fraud by analyst",
        "Verdict of fraud revised by analyst",
        "Closed as legit by analyst",
        "Verdict of legit undone by analyst",
    ]


def test_a_verdict_cannot_be_undone_once_its_account_has_a_newer_open_case():
    case = bare_case()
    decide(case, verdict="legit")
    Case.objects.filter(pk=bare_case().pk).update(account_key=case.account_key)
    assert "newer open case" in undo_verdict(case).json()["detail"]
    assert decide(case, verdict="fraud", revise=True).status_code == 200


def test_the_suggested_contacts_leave_out_one_that_was_met_once_beside_many_met_often():
    case = bare_case()
    for value, events, new in ("+2526121", 20, True), ("+2526122", 9, True), ("+4411", 1, True), ("+4412", 30, False):
        case.contacts.create(field="number", value=value, events=events, new=new)
    boxes = [each for each in Page(signed_in("analyst").get(f"/cases/{case.pk}/")).inputs if each["name"] == "block"]
    assert {each["value"]: "data-suggested" in each for each in boxes} == {
        "+2526121": True,
        "+2526122": True,
        "+4411": False,
    }
