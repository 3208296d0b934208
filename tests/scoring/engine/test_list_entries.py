import numpy as np
import pyarrow as pa
import pytest

from scoring.lists import ENTRIES
from scoring.lists.index import Index

MATCHES = [
    ("number", "+2220", ["+2220"], ["+22200", "+222", "2220", "+2220 ", "+", "", None]),
    ("number", "+2220*", ["+2220", "+22200", "+222099999999999"], ["+222", "+2221", "+2220x", "+2220999999999999"]),
    ("number", "+222100-+222199", ["+222100", "+222150", "+222199"], ["+222099", "+222200", "+222\u066150"]),
    ("ip", "192.0.2.1", ["192.0.2.1"], ["192.0.2.10", "192.0.2.1.", ".192.0.2.1", "192.0.2", "192..2.1", "", None]),
    ("ip", "10.0.0.0/23", ["10.0.0.0", "10.0.1.255"], ["10.0.2.0", "9.255.255.255", "10.0.0.0001", "10.0.0.x", "::1"]),
]


@pytest.mark.parametrize("field, entry, held, not_held", MATCHES)
def test_an_entry_holds_its_own_values_and_none_that_look_like_them(field, entry, held, not_held):
    index = Index(field, pa.Table.from_pylist([{"value": entry}], ENTRIES))

    found = index.find(pa.array(held + not_held), np.zeros(len(held + not_held), int))

    assert found.tolist() == [0] * len(held) + [-1] * len(not_held)
