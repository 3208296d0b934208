"""Raw records: stored once, in blocks, as their source wrote them."""

from typing import Any

import pyarrow as pa

from fraudui.store import bulk
from fraudui.store.models import Import, RawBlock
from fraudui.store.payloads import pack, unpack
from scoring.reading import RawTable, ReadError

BLOCK_ROWS = 10_000


def store_raw(origin: Import, raw: RawTable) -> None:
    for first in range(0, len(raw.rows), BLOCK_ROWS):
        block = pack(raw.rows[first : first + BLOCK_ROWS])
        bulk.execute(
            "INSERT INTO store_rawblock (origin_id, first_row, payload) VALUES (%s, %s, %b)", [origin.pk, first, block]
        )


def load_raw(origin: Import) -> RawTable:
    blocks = origin.blocks.order_by("first_row").values_list("payload", flat=True)
    if not blocks:
        raise ReadError(f"The rows of import {origin.pk} were older than the retention, and are gone.")
    return RawTable(origin.name, pa.concat_tables(unpack(payload) for payload in blocks))


def raw_rows(import_id: int, rows: list[int]) -> list[dict[str, Any]]:
    """In the order asked for, which should be ascending: each block is unpacked as it is reached."""
    found = []
    loaded, block = -1, None
    for row in rows:
        first = row - row % BLOCK_ROWS
        if block is None or first != loaded:
            loaded, block = first, unpack(RawBlock.objects.get(origin_id=import_id, first_row=first).payload)
        found.extend(block.slice(row - first, 1).to_pylist())
    return found
