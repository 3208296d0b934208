"""The short cuts for long columns give what the plain way does."""

import random
import re

import pyarrow as pa
import pytest

from scoring import texts
from scoring.read.ahead import one_ahead

VALUES = ["", None, "12", " 7 ", "é", "NULL", "a longer one 3"]


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
@pytest.mark.parametrize("count", [0, 50, 6_000])
def test_a_slice_of_any_length_is_searched_as_its_values_are(count, kind):
    values = random.Random(1).choices(VALUES, k=count)
    column = pa.array(["before", *values, "after"], kind)[1:-1]
    has_digit = [bool(re.search(r"\d", value or "")) for value in values]
    assert texts.contains(column, r"\d").tolist() == has_digit
    assert [found.tolist() for found in texts.each_contains([column, column[::-1]], r"\d")] == [
        has_digit,
        has_digit[::-1],
    ]
    assert texts.matches(column, r"\d+").to_pylist() == [value == "12" for value in values]
    assert texts.characters(column) == "".join(filter(None, values)).encode()
    assert texts.sizes(column).tolist() == [len((value or "").encode()) for value in values]


def test_work_done_ahead_keeps_its_order_and_its_error():
    def items():
        yield from range(3)
        raise ValueError("the fourth")

    taken = []
    with pytest.raises(ValueError, match="the fourth"):
        taken.extend(one_ahead(items()))
    assert taken == [0, 1, 2]
