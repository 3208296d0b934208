"""A file that is read in pieces, and parsed in parts, gives what it gives whole."""

import gzip
import io
import json
import random
from datetime import UTC, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet
import pytest

from scoring.read import limits, load, open_path, parse, parts, streaming
from scoring.read.containers import parquet
from scoring.reading import ReadError, Reading, TooLarge
from tests.scoring.read.files import MASKING, NOON, RECEIVED, as_csv
from tests.scoring.read.test_containers import workbook, zipped

ROWS = [{"account": f"a{n % 7}", "time": NOON, "amount": f"{n}.50", "note": "plain"} for n in range(1500)]


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(streaming, "PIECE_BYTES", 9_000)
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 400)
    monkeypatch.setattr(parts, "PART_ROWS", 1_000)


def table(rows=ROWS, **dialect):
    return as_csv([rows[0], *(row.values() for row in rows)], **dialect)


def untidy():
    draw = random.Random(1)
    notes = ["two\nlines", 'a "quote"', "three\n\nlines, apart", "4111 1111 1111 1111", "", "plain"]
    odd = ["\n", 'a1,"unclosed\n', "a1,short\n", "account,time,amount,note\n", *[""] * 30]
    rows = (as_csv([(row | {"note": draw.choice(notes)}).values()]) + draw.choice(odd) for row in ROWS)
    return "Card report\n\naccount,time,amount,note\n" + "".join(rows) + "a1,cut"


def json_lines():
    rows = [row | {"shop": {"town": "Leeds"}} if place > 1200 else row for place, row in enumerate(ROWS)]
    return "".join(json.dumps(row)[: 20 if place == 700 else None] + "\n" for place, row in enumerate(rows))


def as_parquet():
    pyarrow.parquet.write_table(pa.Table.from_pylist(ROWS), file := io.BytesIO(), row_group_size=600)
    return file.getvalue()


FILES = {
    "untidy": lambda: untidy().encode(),
    "CRLF in UTF-16": lambda: untidy().replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda: table(delimiter=";").replace("a6;", "Zoë;").encode("cp1252"),
    "UTF-8 that is cut within a letter": lambda: table().replace("plain", "é€" * 50).encode(),
    "big-endian UTF-16": lambda: ("\ufeff" + table().replace("plain", "é€")).encode("utf-16-be"),
    "no header, and wider at its end": lambda: b"1,2025-01-01 10:00,x\n" * 1500 + b"1,2025-01-01 10:00,x,y\n" * 900,
    "JSON Lines with a late key": lambda: json_lines().encode(),
    "a JSON array": lambda: json.dumps(ROWS, indent=1).encode(),
    "Parquet": as_parquet,
    "gzip": lambda: gzip.compress(untidy().encode()),
    "zip": lambda: zipped(large=untidy().encode(), small=table(ROWS[:3]).encode(), packed=gzip.compress(as_parquet())),
    "xlsx": lambda: workbook([list(ROWS[0]), *(list(row.values()) for row in ROWS[:600])]),
}


def opened(tmp_path, content, **options):
    path = tmp_path / "file"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(open_path(path, MASKING, **options))


@pytest.mark.parametrize("kind", FILES)
def test_pieces_give_the_rows_of_the_whole_file(kind, tmp_path):
    content = FILES[kind]()
    for file, whole in zip(opened(tmp_path, content), load(content, "file", MASKING), strict=True):
        assert file.name == whole.name
        assert file.between(0, len(file)).equals(whole.rows, check_metadata=True)


@pytest.mark.parametrize("kind", ["untidy", "JSON Lines with a late key", "Parquet", "gzip"])
def test_such_a_file_may_be_larger_than_one_that_is_read_whole(kind, tmp_path, monkeypatch):
    content = FILES[kind]()
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000)
    assert len(opened(tmp_path, content)[0]) >= len(ROWS)
    monkeypatch.setattr(limits, "STREAMED_BYTES", 30_000)
    with pytest.raises(TooLarge, match="30,000 bytes"):
        opened(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (lambda: table() + "x" * 3 * limits.ROW_BYTES, {}, "Line 1502 is longer"),
        (lambda: gzip.compress(table().encode())[:-20], {}, "copied whole"),
        (lambda: table().encode() + b"\xeb", {"encoding": "utf-8"}, "not utf-8 text"),
        (lambda: (table() + f"Zoë,{NOON},1,x\n").encode("cp1252"), {}, "--encoding, such as cp1252"),
        (lambda: random.Random(1).randbytes(20_000), {}, "not a file of records"),
        (lambda: "\n" * 20_000, {}, "empty"),
    ],
)
def test_a_fault_in_a_large_file_is_named(content, options, message, tmp_path):
    with pytest.raises(ReadError, match=message):
        opened(tmp_path, content(), **options)


def in_parts_and_whole(tmp_path, rows, **settings):
    content, read = table(rows), partial(parse, reading=Reading(stream="payments", **settings), received=RECEIVED)
    (file,), (whole,) = opened(tmp_path, content), load(content.encode(), "file", MASKING)
    pieces = [parsed for _, parsed in parts.parse_in_parts(file, read)]
    assert len(pieces) > 2
    for name in ("records", "rejects"):
        assert pa.concat_tables(getattr(each, name) for each in pieces).equals(getattr(read(whole), name))
    return read(whole)


def test_a_part_takes_its_date_order_and_decimal_mark_from_the_rest_of_the_file(tmp_path):
    rows = [{"account": "a", "time": "01/02/2025 10:00", "amount": "1.234"}] * 3000
    rows += [{"account": "a", "time": "13/02/2025 10:00", "amount": "2,50"}, {"account": "", "time": "", "amount": "1"}]
    first = in_parts_and_whole(tmp_path, rows, timezone="UTC").records[:1].to_pylist()[0]
    assert (first["time"].month, first["amount"]) == (2, 1234)


def test_parts_that_disagree_on_the_date_order_are_refused(tmp_path):
    rows = [{"account": "a", "time": day} for day in ("13/02/2025", "01/02/2025", "02/13/2025") for _ in range(2000)]
    (file,) = opened(tmp_path, table(rows))
    read = partial(parse, reading=Reading(stream="payments", timezone="UTC"), received=RECEIVED)
    with pytest.raises(ReadError, match="--date-order"):
        list(parts.parse_in_parts(file, read))


def test_the_repeated_autumn_hour_is_settled_though_it_spans_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "_SAMPLE_SHARE", 1)
    times = [datetime(2025, 10, 25, 23, 30, tzinfo=UTC) + timedelta(seconds=2 * n) for n in range(5000)]
    rows = [{"account": "a", "time": f"{time.astimezone(ZoneInfo('Europe/London')):%F %T}"} for time in times]
    assert in_parts_and_whole(tmp_path, rows, timezone="Europe/London").records["time"].to_pylist() == times
