"""Records that come late, early, or while their call is still up."""

from datetime import UTC, datetime, timedelta

import pytest

from fraudui.cases.models import Case
from fraudui.store.models import Event
from fraudui.store.queries import shown_status, stream_clock
from tests.cases.traffic import NIGHT
from tests.pipeline.feeding import events, feed, open_accounts, peak, profiles, start_again
from tests.pipeline.weeks import ATTACK, HONEST, VICTIM, honest_call, later, time_of

LONG_AGO = datetime(1980, 1, 6, tzinfo=UTC)


@pytest.mark.parametrize("days_late", [0.25, 3, 120])
def test_late_records_count_where_they_belong_and_open_a_case(days_late):
    feed([*HONEST, honest_call(NIGHT + timedelta(days=days_late))])
    assert open_accounts() == []

    origin = feed(ATTACK)

    case = Case.objects.get(account=VICTIM)
    assert origin.events == len(ATTACK)
    assert case.start <= time_of(ATTACK[-1])
    assert case.end >= NIGHT


def test_history_loaded_after_going_live_becomes_the_accounts_normal():
    habit = [row for days in range(1, 22) for row in later(ATTACK, days=-days)]
    today, tomorrow = [honest_call(NIGHT + timedelta(hours=7))], later(ATTACK, days=1)

    def score_of_tomorrow(*history):
        start_again()
        feed([*HONEST[-45:], *today])
        for rows in history:
            feed(rows, backfill="true")
        feed(tomorrow)
        return peak(VICTIM, time_of(tomorrow[0]))

    assert score_of_tomorrow(HONEST + habit + later(habit, days=-21)) < score_of_tomorrow() / 2


def test_an_attack_in_backfilled_history_opens_a_case_with_no_due_time():
    feed(later(HONEST, days=28))

    feed(HONEST + ATTACK, backfill="true")

    case = Case.objects.get(account=VICTIM)
    assert (case.due, case.opened.date()) == (None, NIGHT.date())


def test_absurd_dates_move_neither_profile_nor_clock():
    feed(HONEST)
    before = profiles(), stream_clock("calls")
    recently = time_of(HONEST[-1])

    origin = feed(
        [
            honest_call(LONG_AGO),
            honest_call(datetime(2099, 1, 1, tzinfo=UTC)),
            honest_call(recently, id="touched in 2099", updated="2099-01-01T00:00:00Z"),
            honest_call(recently, id="ends in 2099", duration=80 * 365 * 86_400),
        ]
    )

    assert (origin.events, origin.rejected) == (1, 3)
    assert (profiles(), stream_clock("calls")) == before
    feed(ATTACK)
    assert open_accounts() == [VICTIM]


def test_a_first_record_from_1980_is_not_forty_years_of_history():
    feed(HONEST + ATTACK)
    expected = peak(VICTIM, NIGHT)
    start_again()

    feed([honest_call(LONG_AGO), *HONEST, *ATTACK])

    assert peak(VICTIM, NIGHT) == pytest.approx(expected, rel=0.1)
    assert Case.objects.get().start > NIGHT - timedelta(days=7)


def running(minutes, status="active"):
    touched = (NIGHT + timedelta(minutes=minutes)).isoformat()
    totals = {"duration": minutes * 60, "cost": minutes * 8}
    return honest_call(NIGHT, id="up", number="+252612345678", status=status, updated=touched, **totals)


def test_a_dear_call_opens_a_case_while_it_is_still_up():
    feed(HONEST)

    for minutes in 0, 10, 20:
        feed([running(minutes)])

    assert open_accounts() == [VICTIM]
    assert events("status", "duration", id="up") == [("active", 1200)]


def test_a_start_with_no_stop_expires_and_weighs_no_more_than_a_call_that_ended():
    afterwards = NIGHT + timedelta(days=10)

    def after(call):
        start_again()
        feed([*HONEST, call])
        feed(later(ATTACK, days=10))
        event = Event.objects.get(id="up")
        return shown_status(event, stream_clock("calls")), event.duration, event.cost, peak(VICTIM, afterwards)

    *_, score_if_ended = after(running(5, "answered"))

    assert after(running(5)) == ("expired", 300, 40, pytest.approx(score_if_ended, rel=0.05))
