import pyarrow as pa
import pytest

from fraudui.store.payloads import pack, pack_quickly, unpack
from scoring.streams import TIMESTAMP


@pytest.mark.parametrize("packing", [pack, pack_quickly])
@pytest.mark.parametrize("rows", [0, 4, 40, 4000])
def test_a_table_comes_back_as_it_went_in_whatever_a_source_named_its_columns(packing, rows):
    texts, numbers = ["", None, "007", "é\n"] * (rows // 4), [-(2**62), None, 2**62, 1] * (rows // 4)
    columns = {name: pa.array(texts, pa.string()) for name in ("", " ", "a", "a.b", "A", "pointer", "list.element")}
    table = pa.table(columns | {"time": pa.array(numbers, TIMESTAMP), "row": pa.array(numbers, pa.int64())})

    assert unpack(memoryview(packing(table))).equals(table)
