"""Asterisk's `core show channels concise`, as one column of lines. Dial's commas would make it pass for CSV."""

import re

import pyarrow as pa

from scoring.formats.asterisk_channels import CONCISE
from scoring.read.containers import rows
from scoring.read.containers.text import HEAD, filled_lines, split_lines

_LINES_SEARCHED = 3
_LONGEST_LINE = 2_000


def recognises(text: bytes) -> bool:
    lines = text[:HEAD].decode(errors="replace").strip().split("\n")[:_LINES_SEARCHED]
    return any(re.match(CONCISE, line) for line in lines if len(line) < _LONGEST_LINE)


def read(text: bytes) -> pa.Table:
    lines = split_lines(text)
    filled = filled_lines(lines)
    return rows.build({"message": lines.take(filled)}, filled + 1)
