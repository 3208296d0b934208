"""What holds for every stream."""

from datetime import UTC, datetime, timedelta, timezone
from functools import cache

import pandas as pd
import pytest

from scoring.simulate import KINDS, START, Simulation, simulate
from scoring.streams import STREAMS

DAYS = 28
each_stream = pytest.mark.parametrize("stream", KINDS)


@cache
def run(stream: str, incidents: int = 30) -> Simulation:
    return simulate(stream, accounts=300, days=DAYS, seed=1, incidents=incidents)


def known_times(records: pd.DataFrame) -> pd.Series:
    if "duration" not in records:
        return records["time"]
    return records["updated"].fillna(records["time"] + pd.to_timedelta(records["duration"], unit="s"))


def size_of_an_attack(simulation: Simulation) -> float:
    """Its mean loss, or its events where no money is at stake."""
    incidents = simulation.incidents.to_pandas()
    total = incidents["loss"].sum() or len(simulation.fraud_ids) + len(simulation.targeted_ids)
    return total / incidents["campaign"].fillna(incidents["account"]).nunique()


@each_stream
def test_the_seed_decides_the_tables(stream):
    assert simulate(stream, accounts=300, days=DAYS, seed=1, incidents=30) == run(stream)
    assert simulate(stream, accounts=300, days=DAYS, seed=2, incidents=30).records != run(stream).records


@each_stream
def test_records_have_only_columns_that_a_source_would_give(stream):
    common = {"id", "account", "time", "updated", "customer", "segment"}
    own = {field.name for field in STREAMS[stream].own_fields if not field.derived}
    assert set(run(stream).records.column_names) <= common | own


@each_stream
@pytest.mark.parametrize("start", [START, datetime(2025, 7, 11, 15, 42, 7, tzinfo=timezone(timedelta(hours=2)))])
def test_records_fill_the_run_in_known_time_order(stream, start):
    records = simulate(stream, accounts=300, days=5, seed=3, start=start, incidents=10).records.to_pandas()
    known, end = known_times(records), start + timedelta(days=5)
    assert known.is_monotonic_increasing
    assert start <= records["time"].min() < start + timedelta(hours=2)
    assert end - timedelta(hours=2) < known.max() < end


@each_stream
def test_ids_follow_the_clock_whoever_made_the_event(stream):
    assert run(stream).records.to_pandas().sort_values("id")["time"].is_monotonic_increasing


@each_stream
def test_every_kind_appears_and_the_count_is_met(stream):
    incidents = run(stream).incidents.to_pandas()
    assert set(incidents["kind"]) == set(KINDS[stream])
    assert incidents["account"].nunique() == len(incidents) == 30
    assert incidents["start"].min() >= START + timedelta(days=14)


@each_stream
def test_an_incident_spans_exactly_its_fraudulent_events(stream):
    simulation = run(stream)
    records = simulation.records.to_pandas().drop_duplicates("id", keep="last").set_index("id")
    fraud = records.assign(end=known_times(records)).loc[simulation.fraud_ids.to_pylist()]
    spans = fraud.groupby(simulation.incident_rows.to_numpy()).agg(
        account=("account", "first"), accounts=("account", "nunique"), start=("time", "min"), end=("end", "max")
    )
    columns = ["account", "start", "end"]
    assert (spans["accounts"] == 1).all()
    assert spans[columns].to_numpy().tolist() == simulation.incidents.to_pandas()[columns].to_numpy().tolist()


@each_stream
def test_attacks_leave_honest_traffic_as_it_was(stream):
    simulation = run(stream)
    incidents = simulation.incidents.to_pandas()
    opened_by_fraudsters = incidents["account"][incidents["kind"].isin(["subscription_fraud", "sim_box", "bust_out"])]
    records, quiet = simulation.records.to_pandas(), run(stream, incidents=0).records.to_pandas()
    honest = records[~records["id"].isin(simulation.fraud_ids.to_pylist() + simulation.targeted_ids.to_pylist())]
    expected = quiet[~quiet["account"].isin(opened_by_fraudsters)]

    def contents(frame):
        return sorted(pd.util.hash_pandas_object(frame.drop(columns="id"), index=False))

    assert contents(honest) == contents(expected)


@each_stream
def test_labels_are_late_and_incomplete(stream):
    incidents, labels = run(stream).incidents.to_pandas(), run(stream).labels().to_pandas()
    assert list(labels) == ["label", "account", "start", "end", "known_at", "kind"]
    assert 0 < len(labels) < len(incidents)
    assert list(labels["account"]) == list(incidents["account"][incidents["reported"]])
    assert (incidents["known_at"].notna() == incidents["reported"]).all()
    assert (labels["known_at"] - labels["end"] >= timedelta(days=1)).all()


@pytest.mark.parametrize(("stream", "kind"), [(stream, kind) for stream in KINDS for kind in KINDS[stream]])
def test_any_kind_fits_the_last_day_and_grows_with_scale(stream, kind):
    small, large = (
        simulate(stream, accounts=150, days=3, seed=4, incidents=8, kinds=[kind], attacks_from_day=2, scale=(at, at))
        for at in (0, 1)
    )
    for simulation in (small, large):
        incidents = simulation.incidents.to_pandas()
        assert set(incidents["kind"]) == {kind}
        assert incidents["start"].min() >= START + timedelta(days=2)
    assert size_of_an_attack(large) > size_of_an_attack(small)


@each_stream
def test_one_account_for_one_day_gives_the_same_columns(stream):
    for seed in range(10):
        tiny = simulate(stream, accounts=1, days=1, seed=seed, incidents=seed % 3)
        assert tiny.records.schema == run(stream).records.schema
        assert tiny.labels().schema == run(stream).labels().schema


@pytest.mark.parametrize(
    "mistake",
    [
        {"stream": "faxes"},
        {"accounts": 0},
        {"kinds": ["bust_out"]},
        {"start": datetime(2026, 1, 1, tzinfo=UTC).replace(tzinfo=None)},
        {"attacks_from_day": 5},
        {"incidents": -1},
        {"scale": (0.8, 0.2)},
    ],
    ids=lambda mistake: next(iter(mistake)),
)
def test_a_bad_argument_is_named(mistake):
    with pytest.raises(ValueError, match=next(iter(mistake))):
        simulate(**{"stream": "calls", "accounts": 10, "days": 5, "seed": 0, **mistake})
