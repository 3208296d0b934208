"""Raw records: stored once, in blocks, as their source wrote them."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa

from fraudui.store import bulk
from fraudui.store.models import Import, RawBlock
from fraudui.store.payloads import pack, unpack
from scoring.read.raw_file import RawFile
from scoring.reading import ReadError

BLOCK_ROWS = 10_000


def store_raw(origin: Import, count: int, between: Callable[[int, int], pa.Table]) -> None:
    for first in range(0, count, BLOCK_ROWS):
        block = pack(between(first, first + BLOCK_ROWS))
        bulk.execute(
            "INSERT INTO store_rawblock (origin_id, first_row, payload) VALUES (%s, %s, %b)", [origin.pk, first, block]
        )


def open_raw(origin: Import) -> RawFile:
    firsts = origin.blocks.order_by("first_row").values_list("first_row", flat=True)
    if not firsts:
        raise ReadError(f"The rows of import {origin.pk} were older than the retention, and are gone.")
    return RawFile(origin.name, (_block(origin.pk, first) for first in firsts))


def _block(import_id: int, first_row: int) -> pa.Table:
    return unpack(RawBlock.objects.get(origin_id=import_id, first_row=first_row).payload)


def raw_rows(import_id: int, rows: list[int]) -> list[dict[str, Any]]:
    """In the order asked for, which should be ascending: each block is unpacked as it is reached."""
    found = []
    loaded, block = -1, None
    for row in rows:
        first = row - row % BLOCK_ROWS
        if block is None or first != loaded:
            loaded, block = first, _block(import_id, first)
        found.extend(block.slice(row - first, 1).to_pylist())
    return found
