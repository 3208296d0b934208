import json

import pytest

from scoring.read import guess
from scoring.reading import ReadError, Reading
from scoring.streams import CALLS
from tests.scoring.read.files import NOON, as_csv, causes, column, raw, read

ASTERISK = (
    '"acme","100","+33142685300","from-internal","""Ann"" <100>","PJSIP/100-00000001","PJSIP/trunk-00000002","Dial",'
    '"x,60","2025-03-14 12:00:00","2025-03-14 12:00:05","2025-03-14 12:01:05",65,60,"ANSWERED","DOCUMENTATION"\n'
)


def test_columns_match_whatever_their_case_spacing_or_usual_name():
    parsed = read(f"ACCOUNT ID, Start_Time ,Callee,Duration,billsec\na,{NOON},+33142685300,65,60\n")
    assert parsed.mapping == {"account": "ACCOUNT ID", "time": "Start_Time", "number": "Callee", "duration": "billsec"}
    assert parsed.records.schema.names == [*CALLS.schema.names, "row"]
    assert column(parsed, "country") == ["FR"]


def test_a_mapping_comes_before_a_name_and_can_switch_a_field_off():
    parsed = read(
        f"account,Line No,time,status\na,b,{NOON},odd\n", stream="calls", mapping={"account": "lineno", "status": ""}
    )
    assert column(parsed, "account") == ["b"]
    assert json.loads(column(parsed, "extra")[0]) == {"account": "a", "status": "odd"}


@pytest.mark.parametrize(("name", "stream"), [("duration", "calls"), ("ip", "logins"), ("merchant", "payments")])
def test_the_columns_show_the_stream(name, stream):
    assert read(f"account,time,{name}\na,{NOON},5\n").stream.name == stream


def test_other_columns_are_kept_as_json():
    note = 'say "hi"\\\n\tto Zoë'
    parsed = read(
        as_csv([["account", "time", 'a "b"', "c"], ["a", NOON, note, ""], ["a", NOON, "", " "]]), stream="calls"
    )
    assert json.loads(column(parsed, "extra")[0]) == {'a "b"': note}
    assert column(parsed, "extra")[1] is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("account,time\n", r"--stream calls\|logins\|payments"),
        (f"who,time,duration\na,{NOON},5\n", "columns are: who, time, duration.*--map account=COLUMN"),
        ("account,time,duration\na,soon,5\n", "Line 2: time 'soon'.*columns are: account.*--map account=COLUMN"),
        ("account,time,duration\na\n", "Line 2: the row has 1 cell"),
    ],
)
def test_a_file_that_gives_nothing_gets_one_message(content, message):
    with pytest.raises(ReadError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("setting", "choice"),
    [
        ({"stream": "faxes"}, "calls, logins, payments"),
        ({"format": "nortel"}, "table, .*asterisk"),
        ({"timezone": "London"}, "Europe/London"),
        ({"timezone": "../x"}, "IANA"),
        ({"region": "XX"}, "GB"),
        ({"date_order": "ydm"}, "dmy, mdy"),
        ({"mapping": {"acount": "account"}}, "id, account, time"),
        ({"mapping": {"number": "other"}}, "account, time, duration"),
    ],
)
def test_an_unknown_setting_is_refused_with_the_choices(setting, choice):
    with pytest.raises(ReadError, match=choice):
        read(f"account,time,duration\na,{NOON},5\n", **setting)


@pytest.mark.parametrize("content", ["account,time,duration\n", "[]", '{"calls": []}'])
def test_a_file_with_no_rows_gives_no_records(content):
    parsed = read(content, stream="calls")
    assert (len(parsed.records), len(parsed.rejects)) == (0, 0)


def test_records_and_rejects_point_into_the_raw_table():
    parsed = read(f"account,time,duration\n\nbroken\na,{NOON},5\n,{NOON},5\nb,{NOON},5\n")
    assert column(parsed, "row") == [1, 3]
    assert parsed.rejects.select(["row", "line"]).to_pydict() == {"row": [0, 2], "line": [3, 5]}


def test_a_total_with_a_date_is_not_an_event():
    parsed = read(f"account,time,amount\nTotal Ltd,{NOON},5\nTotal,{NOON},5\n")
    assert column(parsed, "account") == ["Total Ltd"]
    assert "total" in causes(parsed)[3]


@pytest.mark.parametrize(
    ("name", "value", "sees"), [("status", "active", True), ("updated", NOON, True), ("status", "ok", False)]
)
def test_a_table_shows_whether_it_sees_calls_in_progress(name, value, sees):
    assert read(f"account,time,{name}\na,{NOON},{value}\n", stream="calls").sees_calls_in_progress is sees


def test_a_mapping_overrides_one_field_of_a_vendors_format():
    usual, mapped = (read(ASTERISK, timezone="UTC", mapping=mapping) for mapping in ({}, {"account": "2"}))
    assert (usual.format, column(usual, "account"), column(mapped, "account")) == ("asterisk", ["acme"], ["100"])
    assert column(mapped, "duration") == [60]


def test_a_vendors_file_cannot_be_read_as_another_stream():
    with pytest.raises(ReadError, match="--stream calls"):
        read(ASTERISK, timezone="UTC", stream="logins")


def test_a_guess_leaves_out_what_is_missing_or_wrong():
    found = guess(raw("who,Timestamp\na,2025-03-14 12:00\n"), Reading(mapping={"account": "absent"}, timezone="Mars"))
    assert (found.stream, found.format, found.mapping, found.columns) == (
        None,
        "table",
        {"time": "Timestamp"},
        ("who", "Timestamp"),
    )


def test_a_vendors_format_is_guessed_without_a_zone():
    found = guess(raw(ASTERISK), Reading())
    assert (found.stream, found.format) == (CALLS, "asterisk")


def test_a_table_whose_number_was_not_found_gets_a_warning():
    content = f"user,other,duration,time\na,07700900123,60,{NOON}\n"
    (warning,) = read(content).warnings
    assert "--map number=COLUMN: other." in warning
    assert read(content, mapping={"number": "other"}).warnings == read(content, mapping={"number": ""}).warnings == ()
