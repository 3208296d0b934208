"""New calls for a preload's accounts, each like one that its account has made before, with attacks among them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.speed import base, cloning, inputs
from benchmarks.speed.installation import Installation
from benchmarks.traffic import csv_of
from fraudui.store import bulk
from scoring.clock import SECOND, to_micros
from scoring.columns import to_array, whole, with_columns
from scoring.reconcile import account_keys
from scoring.simulate.text import glue
from scoring.streams import STREAMS

REQUESTS_A_SECOND, REQUESTS_AN_ATTACK, ATTACK_CALLS = 10, 3, 30
FAR_RANGES = ("+23177", "+25261", "+22462", "+23276", "+23566", "+25779", "+24381", "+26132", "+22670", "+22796")
CALLS = pa.schema(
    dict.fromkeys(("account", "segment", "number", "direction", "currency", "status", "ip", "origin"), pa.string())
    | dict.fromkeys(("duration", "cost"), pa.float64())
)


@dataclass(frozen=True)
class Request:
    due: float
    """Seconds from the start."""
    body: bytes
    victim: int
    """The key of the account that it attacks, or 0."""


class Traffic:
    def __init__(self, preload: Installation) -> None:
        self.preload, self.clones = preload, cloning.clones_in(preload)
        self.rng = np.random.default_rng(preload.events())
        with preload.in_process():
            query = f"""SELECT {bulk.column_list(CALLS.names)} FROM original.store_event
                        WHERE account_key NOT IN (SELECT account_key FROM original.cases_case)"""
            self.usual = bulk.fetch_table(query, [], CALLS).combine_chunks()
        account = to_array(whole(self.usual["account"]).dictionary_encode().indices)
        # An account's chance goes with the root of its past calls: still skewed, yet most of the million are in play.
        weights = np.bincount(account)[account] ** -0.5
        self.chances, self.accounts = weights / weights.sum(), (account.max() + 1) * (self.clones - 1)
        light = self.usual.filter(weights > np.quantile(weights, 0.25))["account"].unique()
        self.targets = light.filter(pc.starts_with(light, base.REGULAR))

    def requests(self, rate: int, seconds: int) -> list[Request]:
        count, size = seconds * REQUESTS_A_SECOND, rate // REQUESTS_A_SECOND
        calls, start = self._honest(count * size), to_micros(self.preload.clock())
        victims, requests = iter(self._victims()), []
        for place in range(count):
            batch, victim = calls[place * size : (place + 1) * size], 0
            if place % REQUESTS_AN_ATTACK == 0:
                name, victim = next(victims)
                batch = pa.concat_tables([batch, self._attack(batch, name)])
            due = place / REQUESTS_A_SECOND
            ends = start + int(due * SECOND) + np.arange(len(batch)) + 1
            batch = inputs.ending_at(with_columns(batch, id=glue("L", ends)), ends)
            requests.append(Request(due, csv_of(batch), victim))
        return requests

    def _honest(self, count: int) -> pa.Table:
        calls = self.usual.take(self.rng.choice(len(self.usual), count, p=self.chances))
        clone = self.rng.integers(1, self.clones, count)
        steps = np.where(self.rng.random(count) < inputs.REDRAWN, self.rng.integers(10_000, size=count), 0)
        return with_columns(
            calls,
            account=cloning.name_in_clone(whole(calls["account"]), clone),
            number=inputs.shifted_numbers(calls["number"], clone * cloning.NUMBER_STEP + steps),
        )

    def _victims(self) -> list[tuple[str, int]]:
        """Accounts with weeks of ordinary use and no case."""
        target, clone = np.divmod(self.rng.permutation(len(self.targets) * (self.clones - 1)), self.clones - 1)
        names = cloning.name_in_clone(self.targets.take(target), clone + 1)
        taken = {key for (key,) in self.preload.sql("SELECT DISTINCT account_key FROM cases_case")}
        keys = account_keys(STREAMS["calls"], "", names).tolist()
        return [(name, key) for name, key in zip(names.to_pylist(), keys, strict=True) if key not in taken]

    def _attack(self, like: pa.Table, account: str) -> pa.Table:
        """Dear calls to a range of its own, or the attacks would be joined into one campaign."""
        block = f"{self.rng.choice(FAR_RANGES)}{self.rng.integers(1_000, 10_000)}"
        same = {"account": account, "direction": "out", "currency": "USD", "status": "answered"}
        calls = [same | {"number": f"{block}{step:03}", "duration": 600, "cost": 25} for step in range(ATTACK_CALLS)]
        return pa.Table.from_pylist(calls, like.schema)
