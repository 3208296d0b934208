"""What each stream's traffic looks like."""

from datetime import timedelta
from functools import cache

import numpy as np
import pandas as pd
import phonenumbers
import pytest

from scoring.simulate import START, simulate
from scoring.simulate.calls import numbers

ACCOUNTS, DAYS = 600, 28


@cache
def honest(stream: str) -> pd.DataFrame:
    return simulate(stream, accounts=ACCOUNTS, days=DAYS, seed=5, incidents=0).records.to_pandas()


@pytest.mark.parametrize(("stream", "least", "most"), [("calls", 7, 14), ("logins", 2, 4), ("payments", 1, 3)])
def test_volume_is_modest_and_some_accounts_open_late(stream, least, most):
    records = honest(stream).dropna(subset="customer")
    assert least < len(records) / ACCOUNTS / DAYS < most
    assert (records.groupby("account")["time"].min() > START + timedelta(days=14)).any()


@pytest.mark.parametrize("block", [each for each in numbers.RANGES if each.country], ids=lambda each: each.country)
def test_a_foreign_range_belongs_to_its_country(block):
    for number in numbers.within((block,), 0, np.array([0.31, 0.77])):
        assert phonenumbers.is_valid_number_for_region(phonenumbers.parse(f"+{number}"), block.country)


def test_offices_rest_at_the_weekend_whichever_day_the_run_starts():
    records = simulate("calls", accounts=300, days=14, seed=5, start=START + timedelta(days=3.4)).records.to_pandas()
    weekday = (records["time"] - timedelta(hours=6))[records["segment"] == "small_office"].dt.day_name()
    assert weekday.value_counts().index[-1] == "Sunday"


def test_some_honest_households_phone_dear_countries_every_week():
    calls = honest("calls")
    dear = calls[calls["number"].str.startswith(("+53", "+252")) & (calls["segment"] == "residential")]
    assert (dear["time"].dt.isocalendar().week.groupby(dear["account"]).nunique() == 4).any()


def test_running_totals_grow_until_one_final_record():
    calls = honest("calls")
    long_calls = calls[calls["id"].duplicated(keep=False)]
    by_call = long_calls.groupby("id")
    assert 0 < long_calls["account"].nunique() < ACCOUNTS / 5
    assert (by_call["duration"].diff().dropna() > 0).all()
    assert (by_call["cost"].diff().dropna() >= 0).all()
    assert list(long_calls["status"]) == list(np.where(long_calls["id"].duplicated(keep="last"), "active", "answered"))


def test_a_calls_incident_loses_what_its_calls_cost():
    simulation = simulate("calls", accounts=200, days=7, seed=6, incidents=10)
    cost = simulation.records.to_pandas().groupby("id")["cost"].last()[simulation.fraud_ids.to_pylist()]
    losses = cost.groupby(simulation.incident_rows.to_numpy()).sum()
    assert list(losses) == pytest.approx(simulation.incidents["loss"].to_pylist(), abs=0.01)


def test_a_one_ring_wave_has_as_victims_only_those_who_call_back():
    simulation = simulate("calls", accounts=300, days=4, seed=6, incidents=3, kinds=["one_ring"])
    calls = simulation.records.to_pandas()
    call_backs = calls[calls["id"].isin(simulation.fraud_ids.to_pylist()) & (calls["direction"] == "out")]
    rings = calls[calls["id"].isin(simulation.targeted_ids.to_pylist())]
    assert set(call_backs["account"]) == set(simulation.incidents["account"].to_pylist())
    assert set(rings["direction"]) == {"in"}
    assert set(rings["account"]) == set(simulation.targeted["account"].to_pylist())
    assert set(simulation.targeted["campaign"].to_pylist()) == set(simulation.incidents["campaign"].to_pylist())


def test_a_logins_incident_is_an_account_that_was_entered():
    simulation = simulate("logins", accounts=300, days=20, seed=6, incidents=40)
    logins = simulation.records.to_pandas()
    entries = logins[logins["id"].isin(simulation.fraud_ids.to_pylist()) & (logins["status"] == "success")]
    assert set(entries["account"]) == set(simulation.incidents["account"].to_pylist())
    assert set(logins["status"][logins["id"].isin(simulation.targeted_ids.to_pylist())]) == {"failure"}


def test_honest_users_share_addresses_travel_and_update_their_browsers():
    logins = honest("logins")
    assert logins.groupby("ip")["account"].nunique().max() > 30
    assert 0.005 < (logins["country"] != "US").mean() < 0.1
    assert (logins.groupby("device")["user_agent"].nunique() > 1).mean() > 0.1
    assert (logins.groupby("ip")[["asn", "country"]].nunique() == 1).all(axis=None)


def test_honest_cards_are_sometimes_declined_and_sometimes_spend_a_lot():
    payments = honest("payments")
    assert 0.01 < (payments["status"] == "declined").mean() < 0.08
    assert payments["amount"].quantile(0.999) > 25 * payments["amount"].median()
