import pytest

from fraudui.ingest.options import intake_from
from scoring.reading import ReadError
from tests.scoring.read.test_containers import zipped


@pytest.mark.parametrize(("option", "table"), [("rates", b"prefix,price\n44,0.1\n"), ("accounts", b"account\na\n")])
def test_no_part_of_an_archive_of_tables_is_left_out_in_silence(option, table, tmp_path):
    (path := tmp_path / "tables.zip").write_bytes(zipped(first=table, second=table))
    with pytest.raises(ReadError, match=r"tables\.zip: The archive holds 2 files"):
        intake_from({option: path})
