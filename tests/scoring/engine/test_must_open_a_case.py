import random
from datetime import timedelta

import pytest

from scoring.engine import detect
from tests.scoring.engine.campaigns import one_ring_wave, stuffing
from tests.scoring.engine.traffic import (
    DAYS,
    LIBERIA,
    SOMALIA,
    Run,
    at,
    call,
    dialler,
    line,
    local_number,
    login,
    office,
    town,
    users,
)

FRIDAY = DAYS - 3
PROBED = (
    "93 355 213 244 994 375 229 387 226 257 855 237 235 269 243 253 240 291 251 "
    "241 220 224 245 509 964 231 218 261 265 223 222 227 250 232 252 249 216"
)


@pytest.fixture(params=["alone", "in a town"])
def others(request):
    return town() if request.param == "in a town" else []


def premium(account, start, count, gap, duration=900, **columns):
    times = (start + timedelta(seconds=nth * gap) for nth in range(count))
    return [
        call(account, time, f"{SOMALIA}{550_000 + nth % 9}", duration, 0.9, **columns) for nth, time in enumerate(times)
    ]


def test_an_office_hacked_on_friday_night_opens_one_case_at_once_and_is_still_high_on_sunday(others):
    run = Run(others + office("office") + premium("office", at(FRIDAY, 22), 1100, gap=180))

    assert (run.accounts, run.cases()) == ({"office"}, 1)
    assert run.opened("office") <= at(FRIDAY, 22, 900 + 180)
    sunday = run.deltas[
        (run.deltas["account"] == "office") & (run.deltas["start"] > at(FRIDAY + 2, 12).timestamp() * 1e6)
    ]
    assert sunday["queued"].all()


def test_240_calls_an_hour_for_46_hours_are_one_case(others):
    run = Run(others + office("office") + premium("office", at(FRIDAY, 20), 240 * 46, gap=15, duration=60))

    assert (run.accounts, run.cases()) == ({"office"}, 1)


def test_attempts_to_37_countries_from_three_lines_open_cases_though_nearly_all_fail(others):
    lines = [row for desk in "abc" for row in office(desk, 8, customer="acme")]
    numbers = [f"+{code}{'61234567' if nth % 2 else '712345678'}" for nth, code in enumerate(PROBED.split() * 3)]
    attempts = [
        call("abc"[nth % 3], at(DAYS, 3, nth * 8.6), number, 6 if nth % 8 == 0 else 0, 0.5, customer="acme")
        | ({} if nth % 8 == 0 else {"status": "failed"})
        for nth, number in enumerate(numbers)
    ]

    assert Run(others + lines + attempts).accounts == {"a", "b", "c"}


def test_forwarded_calls_open_a_case_on_the_forwarding_line_and_none_on_the_callers():
    rows = town() + line("forwarder", 4)
    for nth in range(385):
        time, caller = at(DAYS, 8, nth * 112), nth % 40
        rows.append(call("forwarder", time, local_number(caller), 200, 0, direction="in"))
        rows.append(call("forwarder", time + timedelta(seconds=2), f"{LIBERIA}123456", 200, 0.6))
        if nth < 80:
            rows.append(call(f"home {caller}", time, local_number(999), 200))

    assert Run(rows).accounts == {"forwarder"}


@pytest.mark.parametrize("cost", [{}, {"cost": ""}], ids=["priced", "unpriced"])
def test_a_dear_call_opens_a_case_while_it_is_still_up(others, cost):
    updates = [
        call("office", at(DAYS, 2), f"{SOMALIA}550001", minutes * 60, 1.2, id="up", updated=at(DAYS, 2, minutes * 60))
        | {"status": "active"}
        | cost
        for minutes in range(0, 21, 5)
    ]

    assert Run(others + office("office") + updates).accounts == {"office"}


@pytest.mark.parametrize("calls", [1, 4])
def test_a_third_country_at_dawn_from_a_new_address_opens_a_case_for_eight_euros(others, calls):
    home = line("home", 3, ip="10.1.1.1")
    home += [
        call("home", at(day, 19), ("+33612345678", "+4915112345678")[day % 2], 300, 0.05, ip="10.1.1.1")
        for day in range(0, DAYS, 3)
    ]
    dawn = [
        call("home", at(DAYS, 5, nth * 400), f"+3556912345{nth}0", 240, 2 / calls, ip="10.77.3.9")
        for nth in range(calls)
    ]

    assert Run(others + home + dawn).accounts == {"home"}


@pytest.mark.parametrize(
    ("dialled", "opens"), [("187655501", True), ("147340401", True), ("011855121234", True), ("185555501", False)]
)
def test_numbers_that_look_domestic_are_told_from_toll_free_ones(dialled, opens):
    calls = [call("home", at(DAYS, 20, nth * 700), f"{dialled}{nth % 2}0", 600) for nth in range(8)]
    rows = [row | {"cost": ""} for row in town() + line("home", 4) + calls]

    assert Run(rows).accounts == ({"home"} if opens else set())


def test_trust_does_not_cover_a_dialler_that_sends_several_times_its_record(others):
    honest = dialler("dialler", 400, ip="10.1.1.1")
    hacked = [row | {"account": "dialler"} for row in dialler("thief", 2200, [DAYS], ip="10.1.1.1")]

    run = Run(others + honest + hacked)

    assert run.accounts == {"dialler"}
    assert run.opened("dialler") > at(DAYS)


def test_a_two_day_old_account_that_calls_four_countries_heavily_opens_a_case():
    countries = ["+9230012345", "+23480312345", "+88017112345", "+2010012345"]
    heavy = [
        call("new", at(DAYS - 1 + nth // 40, 9, nth % 40 * 900), f"{countries[nth % 4]}{nth:02d}", 600, 0.25)
        for nth in range(80)
    ]

    assert Run(town() + heavy).accounts == {"new"}


def test_a_one_ring_wave_is_one_campaign_that_lists_who_called_back(others):
    wave, called_back = one_ring_wave()
    run = Run(others + wave)

    assert (run.campaigns["campaign"].nunique(), run.accounts) == (1, set())
    assert set(run.campaigns[run.campaigns["hit"]]["account"]) == called_back


@pytest.mark.parametrize("lacking", [(), ("asn", "country", "device", "user_agent")], ids=["all columns", "few"])
def test_stuffing_from_5000_addresses_is_one_campaign_and_a_case_for_each_account_entered(lacking):
    attempts, entered = stuffing()
    run = Run([row | dict.fromkeys(lacking, "") for row in users(300) + attempts], "logins")

    assert (run.campaigns["campaign"].nunique(), run.accounts) == (1, entered)


@pytest.mark.parametrize("count", [1, 100])
def test_slow_guessing_from_changing_networks_opens_a_case_by_the_success(count):
    guesses = [
        login(
            "user 0",
            at(DAYS - 14 + nth * 1.5, 3),
            f"10.{100 + nth}.3.4",
            "failure" if nth < 9 else "success",
            device="",
        )
        for nth in range(10)
    ]

    assert Run(users(count) + guesses, "logins").accounts == {"user 0"}


@pytest.mark.parametrize(
    "changed", [{"daily": 60}, {"talk": 25}, {"direction": "in", "daily": 200}], ids=["calls", "talk", "incoming"]
)
def test_a_large_lasting_change_in_ordinary_domestic_use_surfaces(others, changed):
    after = line("home", changed.get("daily", 5), range(DAYS, DAYS + 5), direction=changed.get("direction", "out"))
    after = [row | {name: row[name] * changed.get("talk", 1) for name in ("duration", "cost")} for row in after]

    assert Run(others + line("home", 5) + after).accounts == {"home"}


def test_a_week_of_ten_times_the_spending_at_the_usual_merchants_surfaces():
    draw = random.Random(5)
    rows = [
        {
            "account": f"card {card}",
            "time": at(day, draw.uniform(8, 20)),
            "merchant": f"shop {card + draw.randrange(5)}",
        }
        | {"amount": round(draw.lognormvariate(7.5, 0.5) * (10 if card == 0 and day >= DAYS else 1)), "currency": "JPY"}
        for card in range(30)
        for day in range(DAYS + 7)
        for _ in range(draw.randint(1, 3))
    ]

    assert Run(rows, "payments").accounts == {"card 0"}


def test_the_owners_calls_before_and_after_a_short_attack_are_no_part_of_it():
    run = Run(town() + office("office", days=range(DAYS + 1)) + premium("office", at(DAYS, 5), 12, gap=80, duration=60))
    *_, (first, inputs) = run.result.history.batches()
    began = detect(inputs, run.result.configuration).explain(int(run.queued["score"].idxmax()) - first).began

    assert began == at(DAYS, 5).timestamp() * 1e6
    assert run.queued["start"].max() < at(DAYS, 6).timestamp() * 1e6
