from datetime import timedelta

import pytest
from django.utils import timezone

from fraudui.cases.models import Case, HistoryEntry
from fraudui.labels.models import Label
from tests.cases.bare import bare_case
from tests.cases.doing import at_once, change, history, post, queue, shown, undo, verdict
from tests.users.cast import signed_in, user, with_token

pytestmark = pytest.mark.django_db


def take_next(role="analyst"):
    response = post("cases/next", role)
    return response.json()["account"] if response.status_code == 200 else None


def test_take_next_passes_over_the_claimed_and_the_snoozed_and_keeps_the_escalated_for_leads():
    claimed, snoozed, escalated = bare_case("claimed", 99.99), bare_case("snoozed", 99.98), bare_case("hard", 99.97)
    bare_case("low", 99.91), bare_case("high", 99.95)
    change("claim", claimed, role="lead"), change("snooze", snoozed), change("escalate", escalated)

    assert [take_next() for _ in range(3)] == ["high", "low", None]
    assert take_next("lead") == "hard"
    assert queue(owner="me") == ["high", "low"]


@pytest.mark.django_db(transaction=True)
def test_analysts_who_take_next_at_once_never_get_the_same_case():
    cases = [bare_case(risk=99.9 + place / 1000) for place in range(12)]
    clients = [with_token(role) for role in ("analyst", "lead", "admin") * 2]

    def take_two(client):
        return [client.post("/api/v1/cases/next/").json()["id"] for _ in range(2)]

    assert sorted(each for taken in at_once(take_two, clients) for each in taken) == [case.pk for case in cases]


def test_a_colleagues_case_cannot_be_claimed_but_can_be_assigned():
    case = bare_case()
    change("claim", case, role="lead")
    assert "is with lead" in change("claim", case).json()["detail"]
    change("assign", case, owner="analyst", role="lead")
    change("release", case)
    assert history(case) == ["Taken by lead", "Assigned to analyst by lead", "Released by analyst"]


def test_a_snoozed_case_comes_back_when_its_time_is_up():
    change("snooze", bare_case(), hours=4)
    assert (queue(), queue(state="snoozed")) == ([], ["0071"])
    Case.objects.update(snoozed_until=timezone.now() - timedelta(seconds=1))
    assert (queue(), queue(state="snoozed")) == (["0071"], [])


@pytest.mark.parametrize("action", ["claim", "assign", "escalate", "snooze", "containment_done", "fraud", "legit"])
def test_a_bulk_change_needs_a_reason_and_its_undoing_leaves_only_history(action):
    cases, owner = [bare_case("a"), bare_case("b")], user("lead").username
    before = list(Case.objects.order_by("pk").values())
    assert list(change(action, *cases, owner=owner).json()) == ["note"]

    response = change(action, *cases, owner=owner, note="One incident")
    assert response.json()["done"] == [case.pk for case in cases]
    assert all(now != then for now, then in zip(Case.objects.order_by("pk").values(), before, strict=True))

    assert undo(response).json()["done"] == [case.pk for case in cases]
    assert list(Case.objects.order_by("pk").values()) == before
    assert not Label.objects.standing().exists()
    assert [entry["note"] for entry in shown(cases[1])["history"]] == ["One incident", ""]
    assert undo(response).status_code == 409


def test_a_bulk_change_and_its_undoing_pass_over_cases_that_moved_on_and_say_so():
    decided, moving, still = bare_case("a"), bare_case("b"), bare_case("c")
    verdict(decided, "fraud", "lead")
    response = change("snooze", decided, moving, still, note="Waiting for the carrier")
    assert response.json()["done"] == [moving.pk, still.pk]
    assert "already closed as fraud by lead" in response.json()["refused"][0]

    verdict(moving, "inconclusive", "lead")
    undone = undo(response).json()
    assert (undone["done"], len(undone["refused"])) == ([still.pk], 1)


def test_a_verdict_on_a_case_that_a_colleague_has_just_changed_is_refused_with_the_change():
    case = bare_case()
    change("claim", case)
    seen = shown(case)["history"][-1]["id"]
    change("note", case, note="The customer says it is a sales drive", role="lead")

    refused = verdict(case, "fraud", seen=seen)
    assert refused.status_code == 409
    assert "Note by lead" in refused.json()["detail"]
    assert "sales drive" in refused.json()["detail"]
    assert verdict(case, "legit", seen=HistoryEntry.objects.latest("pk").pk).status_code == 200


def test_containment_is_recorded_after_the_verdict_too_but_not_in_the_future():
    case = bare_case()
    verdict(case, "fraud")
    change("containment_asked", case, at="2019-03-25T04:00:00Z")
    assert list(change("containment_done", case, at="2999-01-01T00:00:00Z").json()) == ["at"]
    assert (shown(case)["containment_asked"], shown(case)["containment_done"]) == ("2019-03-25T04:00:00Z", None)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"action": "delete"}, "action"),
        ({"cases": []}, "cases"),
        ({"cases": [2**62]}, "cases"),
        ({"cases": list(range(1, 202))}, "cases"),
        ({"hours": "nan"}, "hours"),
        ({"hours": 1e9}, "hours"),
        ({"action": "assign"}, "owner"),
        ({"action": "assign", "owner": "ingest"}, "owner"),
        ({"action": "note"}, "note"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_change_names_its_field_and_changes_nothing(body, field):
    user("ingest")
    body = {"action": "snooze", "cases": [bare_case().pk]} | body
    response = post("changes", **body)
    assert (response.status_code, list(response.json())) == (400, [field])
    if body["action"] != "assign" or "owner" in body:
        assert "Nothing was changed" in signed_in("analyst").post("/cases/change/", body, follow=True).text
    assert not HistoryEntry.objects.exists()
