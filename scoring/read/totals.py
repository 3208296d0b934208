"""Finds the rows of totals that reports end with."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.texts import contains, flags

_LABEL = r"(?i)^\s*(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totale|totaal|average)\s*(?::.*|for .*|\(.*)?$"


def totals_without_time(table: pa.Table, times: pa.Array) -> np.ndarray:
    """Rows labelled as a total that have no time, and so could not be events anyway."""
    is_total = np.zeros(len(table), np.bool_)
    if pa.types.is_string(times.type):
        timeless = np.flatnonzero(~contains(times, r"\d"))
        for column in table.take(timeless).columns if len(timeless) else ():
            is_total[timeless] |= contains(column, _LABEL)
    return is_total


def dated_total(table: pa.Table, accounts: pa.Array) -> np.ndarray:
    """A last row whose first cell or account says "Total", when no other row's does."""
    is_total = np.zeros(len(table), np.bool_)
    for column in (table.column(0), accounts) if len(table) > 1 else ():
        if contains(column[-1:], _LABEL)[0]:
            is_total[-1] |= flags(pc.equal(column, column[-1])).sum() == 1
    return is_total
