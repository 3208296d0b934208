import pytest

from fraudui.cases.models import Case, Contact
from fraudui.cases.summary import SUMMARY_FIELDS
from fraudui.pipeline import summaries, tasks
from fraudui.pipeline.waiting import helping
from scoring.streams import CALLS
from tests.pipeline.feeding import feed, post, start_again, status
from tests.pipeline.weeks import ATTACK, HONEST
from tests.scoring.engine.campaigns import one_ring_wave


def summed_up():
    contacts = Contact.objects.order_by("field", "value").values_list("field", "value", "events", "new")
    return list(Case.objects.values_list(*SUMMARY_FIELDS)), list(contacts)


@pytest.mark.parametrize("rows", [HONEST + ATTACK, one_ring_wave(100)[0]], ids=["an account", "a campaign"])
def test_a_large_case_is_summed_up_apart_from_scoring_and_to_the_same_figures(monkeypatch, rows):
    feed(rows[:-5])
    feed(rows[-5:])
    expected = summed_up()
    start_again()
    monkeypatch.setattr(summaries, "LARGE", 3)

    feed(rows[:-5])
    before = summed_up()
    post(rows[-5:])
    with helping(CALLS) as waiter:
        waiter.catch_up()
    assert summed_up()[1] == before[1] != expected[1]
    assert status()["pending"] == 1

    tasks.summarise()
    assert summed_up() == expected
    assert status()["pending"] == 0
