"""Lists, rules, attenuation, blends and cuts."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from scoring.configuration import Configuration, Reference
from scoring.engine import detect
from scoring.lists import Lists
from scoring.population import Population
from scoring.rules import Clause, Rule
from scoring.streams import CALLS, LOGINS
from scoring.version import Settings
from tests.scoring.engine.traffic import (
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
    office,
)
from tests.scoring.engine.trained import trained

HACK = [call("office", at(DAYS, 2, nth * 300), f"{SOMALIA}550001", 900, 0.9) for nth in range(20)]


def with_list(rows, *listed, stream=CALLS, **options):
    return Run(rows, stream.name, population=Population(stream, lists=Lists.of(entries(*listed, **options))))


@pytest.mark.parametrize(
    ("entry", "opens"),
    [
        ("+33612345678", True),
        ("+33612345*", True),
        ("+33612345600-+33612345699", True),
        ("+33612345679-+33612345699", False),
        ("+3361234567", False),
        ("+336123456780", False),
    ],
)
def test_one_short_call_to_a_listed_number_or_narrow_range_opens_a_case(entry, opens):
    run = with_list([*line("home", 4), call("home", at(DAYS, 12), "+33612345678", 20)], "block", "number", entry)

    assert run.accounts == ({"home"} if opens else set())


@pytest.mark.parametrize(("day", "opens"), [(DAYS, False), (DAYS + 1, True)])
def test_an_entry_expires_by_the_events_own_time(day, opens):
    rows = [*line("home", 4), call("home", at(DAYS, 12), "+33612345678", 20)]

    assert bool(with_list(rows, "block", "number", "+33612345678", expires=at(day)).accounts) == opens


@pytest.mark.parametrize(
    ("address", "entry"), [("10.7.7.200", "10.7.7.128/25"), ("2001:db8:0:10::5", "2001:db8:0:10::/64")]
)
def test_a_login_from_a_listed_block_opens_a_case(address, entry):
    rows = [login("ann", at(day), "10.1.1.1") | {"ip": address if day == 20 else "10.7.7.127"} for day in range(21)]

    assert with_list(rows, "block", "ip", entry, stream=LOGINS).queued["start"].tolist() == [at(20).timestamp() * 1e6]


def test_overlapping_entries_are_found_as_a_plain_search_finds_them():
    draw = np.random.default_rng(3)
    prefixes = [f"+{draw.integers(10 ** (digits - 1), 10**digits)}" for digits in draw.integers(3, 6, 2000)]
    numbers = [f"+{number}" for number in draw.integers(10**9, 10**11, 2000)]
    table = pa.table({"number": numbers, "start": np.zeros(len(numbers), np.int64)})
    found = Lists.of(entries("block", "number", *(f"{each}*" for each in prefixes))).annotate(CALLS, table)["listed"]

    longest = [max((each for each in prefixes if number.startswith(each)), key=len, default=None) for number in numbers]
    assert found.to_pylist() == [each and f"{each}*" for each in longest]


@pytest.mark.parametrize(("field", "value"), [("number", f"{SOMALIA}*"), ("account", "office")])
def test_an_allowed_value_opens_no_case_and_is_reported_as_suppressed(field, value):
    run = with_list(office("office") + HACK, "allow", field, value)

    assert Run(office("office") + HACK).accounts == {"office"}
    assert run.accounts == set()
    assert run.deltas["suppressed"][-len(HACK) :].all()


def test_a_leads_rule_can_open_a_case_and_is_its_reason():
    rule = Rule(
        "Long on the test trunk", (Clause("extra.Trunk", "is", "lab, test"), Clause("duration", ">", 100)), True
    )
    rows = [
        call(f"{trunk} {talk}", at(0), local_number(1), talk, Trunk=trunk)
        for trunk in ("TEST", "main")
        for talk in (50, 150)
    ]
    run = Run(rows, settings=Settings(rules=(rule,)))
    ((_, inputs),) = run.result.history.batches()

    assert run.accounts == {"TEST 150"}
    reason = detect(inputs, run.result.configuration).explain(int(run.queued.index[0])).reasons()[0]
    assert reason == "Rule “Long on the test trunk”: Trunk is lab, test and duration in seconds > 100"


@pytest.mark.parametrize(
    ("columns", "is_trusted"),
    [({"ip": "10.1.1.1"}, True), ({"ip": "10.9.9.9"}, False), ({"ip": ""}, False)],
    ids=["as ever", "from a new address", "address unknown"],
)
def test_a_trusted_heavy_users_volume_counts_less_and_says_so(columns, is_trusted):
    rush = [row | {"account": "dialler"} for row in line("rush", 100, [DAYS], hours=(21, 22), strangers=1, **columns)]
    history = Run(dialler("dialler", 150, ip="10.1.1.1" if columns["ip"] else "") + rush).result.history
    ((_, inputs),) = history.batches()
    trusting, wary = (detect(inputs, Configuration(Settings(attenuation=share))) for share in (0.5, 0))
    row = int(wary.scores["ratios"].argmax())

    assert (trusting.scores["ratios"][row] < 0.7 * wary.scores["ratios"][row]) == is_trusted
    assert bool(trusting.explain(row).attenuation) == is_trusted


def test_a_cut_from_cases_a_day_is_a_percentile_and_hides_no_extreme_case():
    configuration = Configuration(Settings(cases_a_day=2), Reference(daily_accounts=10_000))
    hacked = [row | {"account": f"office {nth}"} for nth in range(6) for row in office("office", 5) + HACK]
    ((_, inputs),) = Run(hacked).result.history.batches()

    assert configuration.cut_for("") == pytest.approx(99.98)
    assert len(inputs.deltas.filter(detect(inputs, configuration).queued)["account"].unique()) == 6


def test_the_rank_sum_is_70_parts_xgboost_to_30_parts_forest():
    world = trained("logins")
    configuration = replace(world.configuration, settings=Settings(blend="rank-sum"))
    scored = detect(next(world.history.batches())[1], configuration)
    expected = 0.7 * (1 - 10 ** -scored.rarities["xgboost"]) + 0.3 * (1 - 10 ** -scored.rarities["forest"])

    assert (np.diff(scored.risk[np.argsort(expected)]) > -1e-9).all()
    assert np.ptp(scored.risk) > 90


def test_a_condition_on_a_length_of_time_names_its_unit():
    clauses = Clause("duration", ">", 60), Clause("duration_day", ">", 900), Clause("duration_day_ratio", ">", 2)
    assert Rule("Long", clauses).in_words(CALLS) == (
        "duration in seconds > 60 and talk time this day in seconds > 900 and talk time this day over its usual > 2"
    )
