"""High-risk lists and allow lists."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import to_array, with_columns
from scoring.lists.index import Index
from scoring.streams import TIMESTAMP, Stream

ENTRIES = pa.schema([("kind", pa.string()), ("field", pa.string()), ("value", pa.string()), ("expires", TIMESTAMP)])


class Lists:
    def __init__(self, entries: pa.Table | None = None) -> None:
        entries = ENTRIES.empty_table() if entries is None else entries
        self.indexes = {}
        for each in entries.group_by(["kind", "field"]).aggregate([]).sort_by("field").to_pylist():
            own = entries.filter((pc.field("kind") == each["kind"]) & (pc.field("field") == each["field"]))
            self.indexes[each["kind"], each["field"]] = Index(each["field"], own)

    def annotate(self, stream: Stream, deltas: pa.Table) -> pa.Table:
        """Adds the entry that an event is `listed` under, and whether that is `narrowly`.

        An event with an `allowed` value has no links and no list hit. If the value is its account or its other
        party, it is `ignored` altogether.
        """
        listed = pa.nulls(len(deltas), pa.string())
        narrowly, allowed, ignored = np.zeros((3, len(deltas)), bool)
        found = {key: index.find(deltas[key[1]], to_array(deltas["start"])) for key, index in self.indexes.items()}
        for (kind, field), entry in found.items():
            if kind == "allow":
                allowed |= entry >= 0
                ignored |= (entry >= 0) & (field in ("account", stream.contact))
        for (kind, field), entry in found.items():
            if kind == "block":
                index, hit = self.indexes[kind, field], (entry >= 0) & ~allowed & ~narrowly
                listed = pc.if_else(hit, index.values.take(entry.clip(min=0)), listed)
                narrowly |= hit & index.narrow[entry]
        return with_columns(deltas, listed=listed, narrowly=narrowly, allowed=allowed, ignored=ignored)
