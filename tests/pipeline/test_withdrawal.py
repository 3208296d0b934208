from datetime import timedelta

from django.core.management import call_command

from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.ingest.actions import withdraw
from fraudui.labels.models import Label
from fraudui.pipeline import accept, waiting
from fraudui.store.models import Import
from fraudui.store.queries import stream_clock
from tests.cases import traffic
from tests.pipeline.feeding import (
    events,
    feed,
    open_accounts,
    peaks,
    profiles,
    settle,
    start_again,
    status,
    whole_events,
)
from tests.pipeline.weeks import ATTACK, HONEST, OTHER_ATTACK, VICTIM, later, time_of
from tests.users.cast import user


def withdrawn(origin):
    withdraw(origin)
    settle()


def test_a_withdrawn_import_leaves_events_peaks_clock_and_queue():
    feed(HONEST)
    before = whole_events(), stream_clock("calls"), status(), peaks()

    withdrawn(feed(ATTACK))

    assert (whole_events(), stream_clock("calls"), status(), peaks()) == before
    assert Case.objects.get().state == Case.State.WITHDRAWN


def test_a_withdrawn_import_leaves_no_trace_in_the_profile():
    def profiles_with_and_without(attack):
        start_again()
        feed(HONEST)
        origin, with_it = feed(attack), profiles()
        withdrawn(origin)
        return with_it, profiles()

    (with_one, without_one), (with_other, without_other) = map(profiles_with_and_without, [ATTACK, OTHER_ATTACK])

    assert with_one != with_other
    assert without_one == without_other != {}


def test_a_later_record_of_an_event_outlasts_the_withdrawal_of_its_first():
    payment = traffic.payments()[0]
    first = feed([payment], "payments")
    feed([settled := payment | {"time": (time_of(payment) + timedelta(days=1)).isoformat()}], "payments")

    withdraw(first)
    settle("payments")

    assert events("time") == [(time_of(settled),)]


def test_a_case_that_other_imports_still_justify_is_opened_anew():
    feed(HONEST + ATTACK[:30])

    withdrawn(feed(ATTACK[30:]))

    assert open_accounts() == [VICTIM]


def test_records_that_another_import_repeats_stay():
    first = feed(HONEST + ATTACK)
    feed(HONEST + ATTACK)
    before = whole_events()

    withdrawn(first)

    assert whole_events() == before
    assert open_accounts() == [VICTIM]


def test_verdicts_survive_a_withdrawal_and_hold_when_the_file_is_read_again():
    first = feed(HONEST + ATTACK)
    decide(Case.objects.get().pk, user("analyst"), "fraud")

    withdrawn(first)
    assert (whole_events(), profiles(), peaks()) == ([], {}, [])
    feed(HONEST + ATTACK)

    assert list(Case.objects.values_list("state", "verdict")) == [("closed", "fraud")]
    assert Label.objects.standing().get().account == VICTIM


def test_a_file_read_with_the_wrong_dates_leaves_no_trace_in_the_scores_of_the_right_one():
    feed(HONEST + ATTACK)
    expected = peaks(), profiles()
    start_again()

    withdrawn(feed(later(HONEST + ATTACK, days=200)))
    feed(HONEST + ATTACK)

    assert (peaks(), profiles()) == expected
    assert open_accounts() == [VICTIM]


def test_an_import_withdrawn_while_it_is_still_entering_stops_there(tmp_path, monkeypatch):
    monkeypatch.setattr(accept, "CHUNK_RECORDS", 100)
    wait_for = waiting.Waiter.wait_for
    monkeypatch.setattr(waiting.Waiter, "wait_for", lambda *given: (withdraw(Import.objects.get()), wait_for(*given)))

    call_command("import", str(traffic.write(tmp_path / "calls.csv", HONEST + ATTACK)), "--region=GB")

    assert (whole_events(), open_accounts(), status()["events"]) == ([], [], 0)
