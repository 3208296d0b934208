"""A file's masked rows, in any number."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pyarrow as pa

from scoring.read import limits
from scoring.reading import DAMAGE, LINE
from scoring.spool import Fetch, Spool

_BLOCK_ROWS = 10_000


class RawFile:
    """Joins the pieces in which a file was read. More than one piece are kept on disk."""

    def __init__(self, name: str, pieces: Iterable[pa.Table]) -> None:
        self.name, self.nbytes = name, 0
        self._blocks: list[Fetch] = []
        self._starts = [0]
        remaining = iter(pieces)
        first, second = next(remaining), next(remaining, None)
        self._schema = first.schema
        if second is None:
            self._add(first, first.slice)
            return
        spool = Spool()
        for piece in chain([first, second], remaining):
            self._widen(piece.schema)
            for start in range(0, len(piece), _BLOCK_ROWS):
                block = piece[start : start + _BLOCK_ROWS]
                self._add(block, spool.put(block))

    def __len__(self) -> int:
        return self._starts[-1]

    def between(self, start: int, stop: int) -> pa.Table:
        return self._joined(
            fetch()[max(start - first, 0) : stop - first]
            for fetch, first, end in zip(self._blocks, self._starts, self._starts[1:], strict=False)
            if first < stop and end > start
        )

    def take(self, rows: np.ndarray) -> pa.Table:
        """`rows` are ascending."""
        within = np.split(rows, np.searchsorted(rows, self._starts[1:-1]))
        return self._joined(
            fetch().take(own - first)
            for fetch, first, own in zip(self._blocks, self._starts, within, strict=False)
            if len(own)
        )

    def _add(self, block: pa.Table, fetch: Fetch) -> None:
        self._blocks.append(fetch)
        self._starts.append(self._starts[-1] + len(block))
        self.nbytes += block.nbytes

    def _widen(self, schema: pa.Schema) -> None:
        wider = pa.unify_schemas([self._schema, schema])
        fields = sorted(wider, key=lambda field: field.name in (LINE, DAMAGE))
        limits.check_shape(1, len(fields) - 2)
        self._schema = pa.schema(fields, self._schema.metadata)

    def _joined(self, tables: Iterable[pa.Table]) -> pa.Table:
        joined = pa.concat_tables([self._schema.empty_table(), *tables], promote_options="default")
        return joined.replace_schema_metadata(self._schema.metadata)
