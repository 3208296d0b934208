import gzip
import json

import pytest

from scoring.read import limits, load_path
from scoring.reading import TooLarge
from tests.scoring.read.files import MASKING, raw
from tests.scoring.read.test_containers import workbook, zipped


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(TooLarge, match="Split it"):
        load_path(path, MASKING)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(one=data[:6000], two=data[6000:])])
def test_an_archive_that_unpacks_past_the_limit_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    with pytest.raises(TooLarge, match="unpacks"):
        raw(pack(b"a,1\n" * 3000))


PAST_A_LIMIT = {
    "Line 2 is longer": "account,time\na," + "x" * limits.ROW_BYTES,
    "Line 1 is longer": json.dumps([{"note": "x" * limits.ROW_BYTES}]),
    "2,000 columns": ",".join(f"c{n}" for n in range(limits.COLUMNS + 1)),
    "columns. Export fewer": "\n".join(json.dumps({f"k{n}": 1}) for n in range(limits.COLUMNS + 1)),
    "nested deeper": '{"a":' * 65 + "1" + "}" * 65,
    "64 levels": "[" * 100_000,
    "archives more than": gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a,1")))),
}


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_with_the_limit(message):
    with pytest.raises(TooLarge, match=message):
        raw(PAST_A_LIMIT[message])


def test_a_stray_cell_in_a_far_corner_of_a_sheet_is_refused():
    with pytest.raises(TooLarge, match="columns"):
        raw(workbook([["account", "time"], {"XFD": "x"}]))
