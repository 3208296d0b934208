"""High-risk lists and allow lists."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import to_array, with_columns
from scoring.lists.index import Index
from scoring.streams import TIMESTAMP, Stream

ENTRIES = pa.schema([("kind", pa.string()), ("field", pa.string()), ("value", pa.string()), ("expires", TIMESTAMP)])


@dataclass(frozen=True)
class Lists:
    indexes: tuple[tuple[str, Index], ...] = ()
    """Each with its kind."""

    @classmethod
    def of(cls, entries: pa.Table) -> "Lists":
        pairs = entries.group_by(["kind", "field"]).aggregate([]).sort_by("field")
        indexes = []
        for kind, field in zip(pairs["kind"].to_pylist(), pairs["field"].to_pylist(), strict=True):
            own = entries.filter((pc.field("kind") == kind) & (pc.field("field") == field))
            indexes.append((kind, Index(field, own)))
        return cls(tuple(indexes))

    def __add__(self, other: "Lists") -> "Lists":
        return Lists(self.indexes + other.indexes)

    def annotate(self, stream: Stream, deltas: pa.Table) -> pa.Table:
        """Adds the entry that an event is `listed` under, and whether that is `narrowly`.

        An event with an `allowed` value has no links and no list hit. If the value is its account or its other
        party, it is `ignored` altogether.
        """
        listed = pa.nulls(len(deltas), pa.string())
        narrowly, allowed, ignored = np.zeros((3, len(deltas)), bool)
        starts = to_array(deltas["start"])
        found = [(kind, index, index.find(deltas[index.field], starts)) for kind, index in self.indexes]
        for kind, index, entry in found:
            if kind == "allow":
                allowed |= entry >= 0
                ignored |= (entry >= 0) & (index.field in ("account", stream.contact))
        for kind, index, entry in found:
            if kind == "block":
                hit = (entry >= 0) & ~allowed & ~narrowly
                listed = pc.if_else(hit, index.values.take(entry.clip(min=0)), listed)
                narrowly |= hit & index.narrow[entry]
        return with_columns(deltas, listed=listed, narrowly=narrowly, allowed=allowed, ignored=ignored)
