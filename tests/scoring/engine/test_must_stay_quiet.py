import random

import pytest

from scoring.lists import Lists
from scoring.population import Population
from scoring.streams import CALLS
from tests.scoring.engine.traffic import (
    CHROME,
    CUBA,
    DAYS,
    SOMALIA,
    Run,
    at,
    call,
    dialler,
    entries,
    line,
    local_number,
    login,
    town,
    users,
)


@pytest.fixture(params=["alone", "in a town"])
def others(request):
    return town() if request.param == "in a town" else []


def test_a_dialler_with_2000_domestic_calls_a_day(others):
    assert Run(others + dialler("dialler", 2000, range(16))).accounts == set()


@pytest.mark.parametrize("number", [f"{SOMALIA}550001", f"{CUBA}4567"])
def test_a_household_that_phones_a_listed_country_every_week(others, number):
    weekly = [call("family", at(day, 17), number, 600 + day * 37 % 900, 0.6) for day in range(6, DAYS, 7)]
    lists = Lists.of(entries("block", "number", "+252*", "+53*"))
    run = Run(others + line("family", 3) + weekly, population=Population(CALLS, lists=lists))

    assert run.accounts == set()


def test_a_two_hour_call_with_an_update_each_minute_and_housekeeping_the_next_day(others):
    long = call("home", at(DAYS, 18), local_number(5), 7200, id="long")
    updates = [
        long
        | {"duration": minute * 60, "cost": minute * 0.02, "status": "active", "updated": at(DAYS, 18, minute * 60)}
        for minute in range(120)
    ]
    closing = [long | {"updated": at(DAYS, hour)} for hour in (20, 30, 31, 40)]

    assert Run(others + line("home", 4) + updates + closing).accounts == set()


def test_everyone_calling_three_times_as_much_on_a_holiday():
    ordinary = [row for home in range(60) for row in line(f"home {home}", 3 + home % 20, range(DAYS + 1))]
    draw, holiday = random.Random(3), []
    for row in (row for row in ordinary if row["time"] >= at(DAYS - 2) and row["time"] < at(DAYS)):
        holiday.append(row | {"time": at(DAYS, draw.uniform(8, 22))})

    assert Run(ordinary + holiday).accounts == set()


@pytest.mark.parametrize("count", [0, 100])
def test_one_device_on_home_mobile_and_vpn_addresses_whose_browser_updates_itself(count):
    draw, rows = random.Random(4), []
    for nth in range(4 * DAYS):
        mobile, vpn = f"10.50.{draw.randrange(250)}.{draw.randrange(1, 250)}", f"10.60.0.{draw.randrange(1, 20)}"
        address = draw.choice(["10.1.1.1", mobile] if nth < 80 else ["10.1.1.1", mobile, vpn])
        country = "NL" if address == vpn else "US"
        rows.append(
            login(
                "roamer",
                at(nth // 4, draw.uniform(7, 23)),
                address,
                agent=CHROME.format(130 + nth // 50),
                country=country,
            )
        )

    assert Run(users(count) + rows, "logins").accounts == set()


def test_300_staff_behind_one_office_address_some_mistyping():
    run = Run(users(300, ip="10.9.9.9"), "logins")

    assert (run.accounts, len(run.campaigns)) == (set(), 0)
