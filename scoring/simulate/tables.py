"""Writes events and the truth about them as Arrow tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from scoring.simulate import text
from scoring.simulate.events import Events, take
from scoring.simulate.model import Model
from scoring.simulate.population import Population
from scoring.simulate.truth import ALONE


def event_ids(rows: np.ndarray) -> pa.Array:
    """Counted in order of starting, as a switch would."""
    return text.glue("e", 100_000_000 + rows)


@dataclass(frozen=True)
class Tables:
    people: Population
    monday: int  # the simulation's time 0, in seconds since 1970

    def times(self, seconds: np.ndarray, missing: np.ndarray | None = None) -> pa.Array:
        return pa.array((seconds + self.monday) * 1_000_000, pa.timestamp("us", "UTC"), mask=missing)

    def records(self, model: Model, events: Events) -> pa.Table:
        records = model.record(self.people, events)
        records = take(records, np.argsort(records["end"], kind="stable"))
        account = records["account"]
        unknown = account >= len(self.people)
        known = np.where(unknown, 0, account)
        segments = [persona.segment for persona in self.people.personas]
        columns = {
            "id": event_ids(records["event"]),
            "account": text.identifier("A", account),
            "time": self.times(records["time"]),
            "customer": text.blank(text.identifier("C", self.people.customer[known] + len(self.people)), unknown),
            "segment": text.blank(text.named(segments, self.people.persona[known]), unknown),
        }
        if "updated" in records:
            columns["updated"] = self.times(records["updated"], records["updated"] < 0)
        return pa.table(columns | model.write(records))

    def targeted(self, periods: Events) -> pa.Table:
        return pa.table(
            {
                "account": text.identifier("A", periods["account"]),
                "start": self.times(periods["time"]),
                "end": self.times(periods["end"]),
                "campaign": text.blank(text.glue("campaign-", periods["campaign"] + 1), periods["campaign"] == ALONE),
            }
        )

    def incidents(self, periods: Events, kinds: Sequence[str], reported: np.ndarray, known: np.ndarray) -> pa.Table:
        return (
            self.targeted(periods)
            .add_column(1, "kind", text.named(kinds, periods["attack"]))
            .add_column(4, "loss", pa.array(periods["loss"]))
            .append_column("reported", pa.array(reported))
            .append_column("known_at", self.times(known, ~reported))
        )
