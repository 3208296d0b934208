"""Sorts more rows than memory holds: each part is sorted and put aside in blocks, and the blocks are merged."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from scoring.spool import Fetch

BLOCK_ROWS = 4_096
_FEWEST_BLOCKS_AT_ONCE = 24

Order: TypeAlias = Callable[[pa.Table], np.ndarray]
"""Gives the indices that sort a table. No two rows may tie."""


@dataclass(frozen=True)
class Run:
    blocks: Sequence[Fetch]
    firsts: pa.Table
    """The first row of each block."""


def sorted_run(table: pa.Table, order: Order, put: Callable[[pa.Table], Fetch]) -> Run:
    table = table.take(order(table))
    starts = np.arange(0, len(table), BLOCK_ROWS)
    return Run([put(table.slice(start, BLOCK_ROWS)) for start in starts.tolist()], table.take(starts))


def merge(runs: Sequence[Run], order: Order) -> Iterator[pa.Table]:
    """Blocks are fetched by their first rows. What sorts before the next block's first row is then complete."""
    blocks = [block for run in runs for block in run.blocks]
    firsts = pa.concat_tables(run.firsts for run in runs)
    turns = order(firsts).tolist()
    # At most a block of each run is left over from one round to the next.
    step = max(_FEWEST_BLOCKS_AT_ONCE, len(runs) // 2)
    waiting = firsts.slice(0, 0)
    for start in range(0, len(turns), step):
        bound = [firsts.slice(turn, 1) for turn in turns[start + step : start + step + 1]]
        table = pa.concat_tables([waiting, *(blocks[turn]() for turn in turns[start : start + step]), *bound])
        table = table.combine_chunks()
        indices = order(table)
        complete = int(np.argmax(indices == len(table) - 1)) if bound else len(table)
        waiting = table.take(indices[complete + 1 :])
        yield table.take(indices[:complete])


def in_chunks(tables: Iterable[pa.Table], size: int) -> Iterator[pa.Table]:
    rest: list[pa.Table] = []
    for table in tables:
        joined = pa.concat_tables([*rest, table])
        full = len(joined) - len(joined) % size
        yield from (joined.slice(start, size) for start in range(0, full, size))
        rest = [joined.slice(full)] if full < len(joined) else []
    yield from rest
