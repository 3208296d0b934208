"""FreeRADIUS detail files: a date line, indented `Name = value` lines, and a blank line for each record."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.read import limits
from scoring.read.containers import rows
from scoring.read.containers.text import HEAD, split_lines
from scoring.texts import contains, flags, rewrite

_OPENING = re.compile(rb"^\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4} *\n[ \t]+[\w.:-]+ = ", re.MULTILINE)


def recognises(text: bytes) -> bool:
    return b" = " in text[:HEAD] and bool(_OPENING.search(text, 0, HEAD))


def read(text: bytes) -> pa.Table:
    lines = split_lines(text)
    trimmed = pc.ascii_trim_whitespace(lines)
    is_filled = flags(pc.not_equal(trimmed, ""))
    is_date = contains(lines, r"^\w{3} \w{3} +\d+ \d\d:")
    is_attribute = contains(trimmed, r'^[\w.:-]+ = (?:".*"|[^"].*)$')
    opens = is_date | (is_filled & ~np.r_[False, is_filled[:-1]])
    starts = np.flatnonzero(opens)
    block_of_line = np.cumsum(opens) - 1

    # A block with no date line has lost its start; the last one may have lost its end.
    is_broken = ~is_date[starts]
    is_broken[block_of_line[is_filled & ~is_date & ~is_attribute]] = True
    is_broken[-1] |= is_filled[-1] and not re.fullmatch(r"Timestamp = \d{10}", trimmed[-1].as_py())
    ends = np.r_[starts[1:], len(lines)]
    damaged = [
        rows.Damaged(start + 1, "\n".join(lines[start:end].to_pylist()).strip(), "the record is cut short or garbled")
        for start, end in zip(starts[is_broken].tolist(), ends[is_broken].tolist(), strict=True)
    ]
    used = is_attribute & ~is_broken[block_of_line]
    row_of_block = np.cumsum(~is_broken) - 1
    columns = _columns(trimmed.filter(used), row_of_block[block_of_line[used]], int((~is_broken).sum()))
    return rows.join([rows.build(columns, starts[~is_broken] + 1)], damaged)


def _columns(attributes: pa.Array, row_of: np.ndarray, count: int) -> dict[str, pa.Array]:
    pairs = pc.split_pattern(attributes, " = ", max_splits=1)
    names = pc.list_element(pairs, 0).dictionary_encode()
    values = pc.list_element(pairs, 1)
    values = pc.if_else(pc.starts_with(values, '"'), pc.utf8_slice_codeunits(values, 1, -1), values)
    values = rewrite(values, flags(pc.match_substring(values, "\\")), lambda text: re.sub(r'\\(["\\])', r"\1", text))
    codes = names.indices.to_numpy()
    limits.check_shape(count, len(names.dictionary))
    columns = {}
    for code, name in enumerate(names.dictionary.to_pylist()):
        remaining, copy = np.flatnonzero(codes == code), 1
        while len(remaining):
            # An attribute can repeat within a record, as Cisco-AVPair does.
            is_first = np.diff(row_of[remaining], prepend=-1) != 0
            source = np.full(count, -1)
            source[row_of[remaining[is_first]]] = remaining[is_first]
            columns[name if copy == 1 else f"{name} ({copy})"] = values.take(pa.array(source, mask=source < 0))
            limits.check_shape(count, len(columns))
            remaining, copy = remaining[~is_first], copy + 1
    return columns
