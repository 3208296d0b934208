"""What new records do to a case that someone has handled."""

from datetime import timedelta

import pytest

from fraudui.cases.models import Case
from fraudui.labels.models import Label
from tests.cases.doing import change, history, queue, shown, undo_verdict, verdict
from tests.cases.traffic import ATTACK_SIZE, NIGHT, VICTIM
from tests.pipeline.feeding import feed, profiles, settle
from tests.pipeline.weeks import ATTACK, HONEST, honest_call, later

pytestmark = pytest.mark.django_db(transaction=True)


def attacked(attack=ATTACK):
    feed(HONEST + attack)
    return Case.objects.get(account=VICTIM)


def test_new_evidence_wakes_a_snoozed_case_and_adds_to_its_stake():
    case = attacked(ATTACK[:20])
    change("snooze", case)
    feed([honest_call(NIGHT + timedelta(minutes=19), account="0072")])
    assert queue() == []

    feed(ATTACK[20:])
    assert queue() == [VICTIM]
    assert history(case)[-1] == "Woken by new evidence"
    assert shown(case)["stake"] == shown(case)["sparkline"][-1] - 0.3 == ATTACK_SIZE * 15


def test_a_case_is_marked_while_one_of_its_calls_is_up():
    running = ATTACK[-1] | {"status": "active", "updated": (NIGHT + timedelta(minutes=45)).isoformat(), "duration": 360}
    case = attacked([*ATTACK[:-1], running])
    assert shown(case)["calls_up"]
    feed([ATTACK[-1] | {"status": "answered", "updated": (NIGHT + timedelta(minutes=50)).isoformat()}])
    assert not shown(case)["calls_up"]


def test_abuse_after_fraud_reopens_the_same_case_and_the_next_verdict_counts_only_what_is_new():
    case = attacked()
    verdict(case, "fraud")
    change("containment_done", case)
    settle()
    assert queue() == []

    feed(later(ATTACK[:30], hours=5))
    assert Case.objects.get().pk == case.pk
    assert (history(case)[-1], shown(case)["containment_done"]) == ("Reopened: the abuse went on", None)
    verdict(case, "fraud")
    assert list(Label.objects.standing().order_by("pk").values_list("loss", flat=True)) == [600, 450]
    undo_verdict(case)
    assert Label.objects.standing().get().loss == 600


WORSE = [row | {"id": f"{row['id']}-{copy}"} for row in ATTACK for copy in range(12)]
DIFFERENT = [row | {"number": f"+{252 + place % 4}6123456{place:02}"} for place, row in enumerate(ATTACK)]


@pytest.mark.parametrize(
    ("then", "days"), [(WORSE, 4), (DIFFERENT, 4), (ATTACK, 7)], ids=["clearly worse", "a new signal", "too late"]
)
def test_legit_quiets_more_of_the_same_for_a_time_but_not_what_is_worse_or_new(then, days):
    # So short a period teaches the account nothing: only the quiet time keeps the repeat out of the queue.
    verdict(attacked(), "legit", quiet_days=5, start=NIGHT, end=NIGHT)
    settle()
    feed(later(ATTACK, days=2))
    assert queue() == []
    feed(later(then, days=days))
    assert queue() == [VICTIM]


def test_an_undone_verdict_leaves_no_trace_in_the_profile():
    case, given, undone = attacked(), [], []
    for each in "fraud", "legit":
        verdict(case, each)
        settle()
        given.append(profiles())
        undo_verdict(case)
        settle()
        undone.append(profiles())
    assert given[0] != undone[0] == undone[1]
    assert queue() == [VICTIM]
