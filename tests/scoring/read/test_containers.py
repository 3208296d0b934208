import base64
import gzip
import io
import json
import zipfile
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from scoring.read import load, load_path
from scoring.reading import ReadError
from tests.scoring.read.files import MASKING, NOON, as_csv, cells, column, damaged_lines, lines, raw, read

HEADER = ["id", "account", "time", "number", "duration", "cost"]
ROWS = [
    ["c1", "0042", "2025-03-14T09:30:00Z", "+442079460001", "201", "1.25"],
    ["c2", "Zoë, €", "2025-03-15T14:05:10Z", "+33142685300", "0", "0"],
]
CLEAN = as_csv([HEADER, *ROWS])
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def zipped(**files: bytes) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(*sheets: list) -> bytes:
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def parquet(table: pa.Table) -> bytes:
    out = io.BytesIO()
    pyarrow.parquet.write_table(table, out)
    return out.getvalue()


SAVED_AS = {
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "NUL padding": CLEAN.replace("c2", "c\x002") + "\0" * 9,
    "tabs": as_csv([HEADER, *ROWS], delimiter="\t"),
    "pipes": as_csv([HEADER, *ROWS], delimiter="|"),
    "semicolons and decimal commas": as_csv([HEADER, *ROWS], delimiter=";").replace("1.25", "1,25"),
    "a sep line": "sep=;\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "title rows": "Call report,,,,,\nFrom,2025-03-01,To,2025-03-31\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\nc2", "\n\n  \n,,,,,\nc2"),
    "a repeated header": as_csv([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "a totals row": CLEAN + "Total,,,,201,1.25\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(**{"calls.csv": CLEAN.encode(), "__MACOSX/._calls.csv": b"\0\5"}),
    "xlsx after a cover sheet": workbook([["Report"], ["by", "finance"]], [["March"], [], HEADER, *ROWS]),
    "xlsx over two sheets": workbook([HEADER, ROWS[0]], [HEADER, ROWS[1]]),
    "Parquet": parquet(pa.Table.from_pylist(OBJECTS)),
    "a JSON array": json.dumps(OBJECTS),
    "a JSON page": json.dumps({"meta": {"next": [1]}, "calls": OBJECTS}, indent=2),
    "a JSON page a line": "\n".join(json.dumps({"records": [each]}) for each in OBJECTS),
    "JSON objects in a row": "\n".join(json.dumps(each, indent=1) for each in OBJECTS),
    "JSON Lines": "\n".join(map(json.dumps, OBJECTS)),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_gives_the_same_records_however_it_was_saved(way):
    parsed = read(SAVED_AS[way])
    assert column(parsed, "account") == ["0042", "Zoë, €"]
    assert parsed.records.equals(read(CLEAN).records)
    assert len(parsed.rejects) == 0


def test_an_unusual_encoding_can_be_named():
    [table] = load("account,time\n山田,1\n".encode("shift_jis"), "file", MASKING, encoding="shift_jis")
    assert cells(table)[0]["account"] == "山田"


@pytest.mark.parametrize("encoding", ["no-such-thing", "utf-8"])
def test_a_wrong_encoding_is_refused_by_name(encoding):
    with pytest.raises(ReadError, match=encoding):
        load(CLEAN.encode("cp1252"), "file", MASKING, encoding=encoding)


def test_a_zip_gives_a_table_for_each_file():
    tables = load(zipped(one=CLEAN.encode(), two=gzip.compress(json.dumps(OBJECTS[:1]).encode())), "all.zip", MASKING)
    assert [(table.name, len(table.rows)) for table in tables] == [("all.zip/one", 2), ("all.zip/two", 1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"%PDF-1.7\n", "not a file of records"),
        (gzip.compress(CLEAN.encode())[:-12], "copied whole"),
        (SAVED_AS["Parquet"][:-20], "Parquet"),
        (json.dumps(OBJECTS, indent=1)[:-30], "broken at line 15"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_says_why(content, message):
    with pytest.raises(ReadError, match=message):
        raw(content)


def test_a_missing_file_is_a_read_error(tmp_path):
    with pytest.raises(ReadError, match="No such file"):
        load_path(tmp_path / "absent.csv", MASKING)


# Long files take another path than short ones.
@pytest.fixture(params=[0, 200], ids=["short", "long"])
def padding(request):
    return request.param


def test_lines_count_titles_blanks_and_line_breaks_in_quotes(padding):
    table = raw('Report\n\naccount,time,note\na,1,"two\n\nlines"\n\nb,2,x\n' + "c,3,y\n" * padding)
    assert lines(table)[:2] == [4, 8]
    assert lines(table)[-1] == 8 + padding
    assert cells(table)[0]["note"] == "two\n\nlines"


@pytest.mark.parametrize("bad", ["b,2", "b,2,x,y", 'b,"2,x', 'b,"2"2,x'])
def test_a_damaged_row_keeps_its_text_and_spares_its_neighbours(bad, padding):
    table = raw(f'account,time,note\na,1,x\n{bad}\nc,3,y\nd,4,"z"\n' + "e,5,w\n" * padding)
    assert [row["account"] for row in cells(table)[:4]] == ["a", bad, "c", "d"]
    assert damaged_lines(table) == [3]


def test_a_file_with_no_header_can_change_width(padding):
    table = raw(
        '"a","2025-03-14 12:00:00",5,""\n' * (padding + 1) + '"b","2025-03-14 12:00:00",6,"",9\n' * (padding + 1)
    )
    assert cells(table)[0] == {"1": "a", "2": "2025-03-14 12:00:00", "3": "5", "4": "", "5": None}
    assert cells(table)[-1]["5"] == "9"
    assert damaged_lines(table) == []


def test_unescaped_quotes_and_a_space_before_a_quote_are_read(padding):
    usual = '"Ann","1001","2025-03-14 12:00:00", "x"\n'
    table = raw(usual + '"Bob "B" Lee","1002","2025-03-14 12:00:00", ""\n' + usual * padding)
    assert [(row["1"], row["4"]) for row in cells(table)[:2]] == [("Ann", "x"), ('Bob "B" Lee', "")]
    assert len(table.rows) == 2 + padding


@pytest.mark.parametrize("last", ['"b","2025-03', '"b","2025-03-14 12:00:00"'])
def test_a_last_line_that_was_cut_short_is_damaged(last):
    assert damaged_lines(raw('"a","2025-03-14 12:00:00",5,6\n' * 2 + last)) == [3]


def test_repeated_column_names_are_kept_apart():
    assert cells(raw("account,time,note,note\na,1,x,y\n")) == [
        {"account": "a", "time": "1", "note": "x", "note (2)": "y"}
    ]


def test_json_values_stay_as_they_were_written(padding):
    line = (
        '{"id": 123456789012345678901234567890, "cost": 1.50, "ok": true, "at": "2025-03-14T12:00:00+01:00", '
        '"a": {"b": {"c": "007"}, "list": [1, {"x": "q\\"]\\\\"}]}, "none": null}\n'
    )
    expected = {
        "id": "123456789012345678901234567890",
        "cost": "1.50",
        "ok": "true",
        "at": "2025-03-14T12:00:00+01:00",
        "a.b.c": "007",
        "a.list": '[1,{"x":"q\\"]\\\\"}]',
        "none": None,
    }
    assert cells(raw(line * (padding + 1))) == [expected] * (padding + 1)


def test_json_lines_can_change_keys_and_types(padding):
    table = raw('{"a": 1, "b": null}\n' * (padding + 1) + '{"a": "x\\u0000", "b": {"c": 2}}\n')
    assert cells(table)[-1] == {"a": "x", "b": None, "b.c": "2"}


@pytest.mark.parametrize("bad", ['{"a": "2', '{"a": [2', "[2]", '{"a": 2}{"a": 2}'])
def test_a_broken_json_line_is_damaged_alone(bad, padding):
    table = raw('{"a": 1}\n' * (padding + 1) + f"\n{bad}\n" + '{"a": 3}\n')
    assert damaged_lines(table) == [padding + 3]
    assert [row["a"] for row in cells(table)[-3:]] == ["1", bad, "3"]


def test_records_of_a_json_array_have_their_line_or_else_their_number():
    assert lines(raw(json.dumps({"calls": OBJECTS}, indent=1))) == [3, 11]
    assert lines(raw(json.dumps(OBJECTS))) == [1, 2]


def test_a_record_with_a_list_inside_is_not_taken_for_a_page():
    parsed = read(json.dumps({"account": "a", "time": NOON, "amount": 5, "items": [{"sku": 1}, {"sku": 2}]}))
    assert column(parsed, "amount") == [5]


@pytest.mark.parametrize("encode", [quote, lambda text: base64.b64encode(text.encode()).decode()])
def test_a_form_post_of_one_document_is_read(encode):
    assert cells(raw("cdr=" + encode('{"variables": {"to": "+44 20"}}'))) == [{"variables.to": "+44 20"}]


def test_a_radius_detail_file_gives_a_row_for_each_block():
    table = raw(
        'Fri Mar 14 12:00:00 2025\n\tUser-Name = "a = \\"b\\""\n\tPair = "x"\n\tPair = "y"\n'
        "\tTimestamp = 1741953600\n\n"
        "Fri Mar 14 12:00:05 2025\n\tTimestamp = 1741953605\n\n"
        'Fri Mar 14 12:00:09 2025\n\tUser-Name = "c'
    )
    assert cells(table)[:2] == [
        {"User-Name": 'a = "b"', "Pair": "x", "Pair (2)": "y", "Timestamp": "1741953600"},
        {"User-Name": None, "Pair": None, "Pair (2)": None, "Timestamp": "1741953605"},
    ]
    assert (lines(table), damaged_lines(table)) == ([1, 7, 10], [10])


def test_a_keycloak_log_is_one_column_of_lines():
    log = [
        "2025-03-14 12:00:00,123 INFO  [io.quarkus] (main) started",
        '2025-03-14 12:00:01,456 WARN  [org.keycloak.events] (t-1) type="LOGIN_ERROR", realmId="r", userId="u"',
    ]
    assert cells(raw("\n".join(log))) == [{"message": line} for line in log]


def test_a_spreadsheets_own_numbers_dates_and_durations_are_read():
    row = [1001, datetime.fromisoformat("2025-03-14 09:30"), 447700900123, timedelta(seconds=201), 1.234]
    content = workbook([["March"], HEADER[1:], row])
    [record] = read(content, timezone="Europe/Paris").records.select(HEADER[1:]).to_pylist()
    assert list(record.values()) == ["1001", datetime(2025, 3, 14, 8, 30, tzinfo=UTC), "+447700900123", 201, 1.234]
    assert lines(raw(content)) == [3]


def test_parquets_own_types_are_read():
    moment = datetime(2025, 3, 14, 9, 30, tzinfo=UTC)
    columns = {
        "account": [447700900123.0],
        "time": pa.array([moment], pa.timestamp("ns", "Asia/Tokyo")),
        "duration": [timedelta(seconds=201)],
        "cost": [1.234],
        "more": [{"tags": ["x"]}],
    }
    [record] = read(parquet(pa.table(columns))).records.select([*list(columns)[:4], "extra"]).to_pylist()
    assert list(record.values()) == ["447700900123", moment, 201, 1.234, '{"more.tags":"[\\"x\\"]"}']


@pytest.mark.parametrize("title", ["sep=,\n", "Calls in March\n\n", "# Exported: 2025-03-14\n# By: Ann\n"])
def test_a_title_over_a_file_with_no_header_is_passed_over(title):
    record = "a,b,c,d,e,f,2025-03-14 09:30:00,60\n"
    assert cells(raw(title + record)) == cells(raw(record))
    assert len(cells(raw("09:30:00,60\n" + record))) == 2


@pytest.mark.parametrize("late", [{"shop": {"town": "Leeds"}, "note": "x" * 50}, {"shop": {"town": "Leeds"}}])
def test_a_key_that_one_late_object_has_is_kept_whether_or_not_that_is_long(late):
    objects = [{"account": "a", "note": "of ordinary length, like the rest"}] * 200
    objects[150] = {"account": "b", **late}
    rows = cells(raw("".join(json.dumps(each) + "\n" for each in objects)))
    assert [(place, row["shop.town"]) for place, row in enumerate(rows) if row["shop.town"]] == [(150, "Leeds")]
