"""Parses a large file a part at a time, each as it would be read within the whole file.

A row alone shows neither its date order, nor its decimal mark, nor which way the clocks went, nor its call's other
rows. So a part is parsed together with the rows on either side of it and a sample of all the rest, in the file's order.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from scoring.read.containers.rows import shifted
from scoring.read.raw_file import RawFile
from scoring.reading import Parsed, RawTable, ReadError

PART_BYTES = 32_000_000
PART_ROWS = 250_000
_MARGIN_SHARE = 40
_SAMPLE_SHARE = 10
_LEAST_STRIDE = 500


def rows_in_a_part(file: RawFile) -> int:
    return max(1, min(PART_ROWS, PART_BYTES * len(file) // max(file.nbytes, 1)))


def parse_in_parts(file: RawFile, parse: Callable[[RawTable], Parsed]) -> Iterator[tuple[RawTable, Parsed]]:
    """In each Parsed, `row` counts from the start of the file."""
    size = rows_in_a_part(file)
    margin = max(size // _MARGIN_SHARE, 100)
    sampled = np.arange(0, len(file), max(_LEAST_STRIDE, _SAMPLE_SHARE * len(file) // size))
    sample = file.take(sampled)
    formats = set()
    for start in range(0, len(file), size):
        stop = min(start + size, len(file))
        low = max(start - margin, 0)
        before, after = np.searchsorted(sampled, [low, stop + margin]).tolist()
        window = pa.concat_tables([sample[:before], file.between(low, stop + margin), sample[after:]])
        first = before + start - low
        parsed = only_rows(parse(RawTable(file.name, window)), first, stop - start, numbered_from=start)
        formats.add(parsed.format)
        if len(formats) > 1:
            raise ReadError(f"The file looks like both {' and '.join(sorted(formats))}. Say which with --format.")
        yield RawTable(file.name, window.slice(first, stop - start)), parsed


def only_rows(parsed: Parsed, first: int, count: int, numbered_from: int = 0) -> Parsed:
    """Leaves out the rows that were parsed only to give these their context."""

    def own(table: pa.Table) -> pa.Table:
        start, stop = np.searchsorted(table["row"].to_numpy(), [first, first + count]).tolist()
        return shifted(table.slice(start, stop - start), "row", numbered_from - first)

    records, rejects = own(parsed.records), own(parsed.rejects)
    return replace(parsed, records=records, rejects=rejects, skipped=count - len(records) - len(rejects))
