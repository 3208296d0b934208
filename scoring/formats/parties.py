"""Whose call a record is, and which way it went. Switches say only which channels it joined."""

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import joined, same, some
from scoring.texts import matches, only

OUTSIDE_NUMBER = r"\+?\d{7,}#?"


def named_in(trunks: Sequence[str], *names: pa.Array) -> pa.Array:
    """True where any of a row's names is a trunk's. `*` and `?` are wildcards, and case is ignored."""
    pattern = "|".join(re.escape(trunk).replace(r"\*", ".*").replace(r"\?", ".") for trunk in trunks)
    return some(*(matches(column, f"(?i:{pattern})") for column in names))


def is_outside(numbers: pa.Array) -> pa.Array:
    return matches(numbers, OUTSIDE_NUMBER)


def is_extension(numbers: pa.Array) -> pa.Array:
    return matches(numbers, r"\d{1,6}")


def same_number(one: pa.Array, other: pa.Array) -> pa.Array:
    """Dialplans add and remove prefixes on the way to a trunk, so only the last digits are compared."""
    one, other = (pc.utf8_slice_codeunits(pc.ascii_rtrim(each, "#"), -7) for each in (one, other))
    return same(one, other)


def forward_id(forwarded: pa.Array, call: pa.Array, number: pa.Array) -> pa.Array:
    """A forwarded call is an event of its own, beside the call that set it off and any other number that it rang."""
    return pc.coalesce(joined(">", only(forwarded, call), number), call)


def directions(incoming: pa.Array) -> pa.Array:
    return pc.if_else(incoming, "in", "out")
