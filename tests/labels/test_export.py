import csv
import io
import json

import pyarrow.parquet as pq
import pytest
from django.core.management import CommandError, call_command

from fraudui.cases.actions import decide
from fraudui.labels import export
from fraudui.labels.files import write_whole
from tests.cases.bare import END, bare_case
from tests.users.cast import signed_in, user, with_token

pytestmark = pytest.mark.django_db

AWKWARD = ["=1+1", "+447700900123", "-2", "@SUM(A1)", "\t=1", "'quoted", "0071", 'a,"b"\nc', "Zoë"]


def label(account, verdict="fraud", note=""):
    return decide(bare_case(account).pk, user("analyst"), verdict, kind="hacked PBX", note=note)


def exported(name):
    return with_token("lead").get("/api/v1/incidents/", {"format": name}).getvalue()


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


def test_an_incident_has_the_columns_of_a_labels_file_and_then_its_case(settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    case = label("0071", note="Called the owner")
    label("0072", "inconclusive")
    assert list(json.loads(exported("jsonl")).items()) == [
        ("label", "fraud"),
        ("account", "0071"),
        ("start", "2019-03-25T02:00:00Z"),
        ("end", "2019-03-25T03:00:00.000250Z"),
        ("known_at", case.decided.isoformat().replace("+00:00", "Z")),
        ("kind", "hacked PBX"),
        ("stream", "calls"),
        ("namespace", ""),
        ("case_id", case.pk),
        ("risk", 99.95),
        ("reason", case.reason),
        ("analyst", "analyst"),
        ("note", "Called the owner"),
    ]


def test_no_csv_cell_is_a_formula_and_the_text_can_be_recovered():
    for text in AWKWARD:
        label(text, note=text)
    rows = csv_rows(exported("csv"))
    assert not [cell for row in rows for cell in row.values() if cell.lstrip().startswith(tuple("=+-@"))]
    assert [row["account"].removeprefix("'") for row in rows] == AWKWARD


def test_json_lines_and_parquet_are_exact_across_chunks(monkeypatch):
    monkeypatch.setattr(export, "ROWS_A_CHUNK", 2)
    for text in AWKWARD:
        label(text)
    assert [json.loads(line)["account"] for line in exported("jsonl").splitlines()] == AWKWARD
    table = pq.read_table(io.BytesIO(exported("parquet")))
    assert table["account"].to_pylist() == AWKWARD
    assert table["end"][0].as_py() == END


def test_an_export_of_nothing_still_has_its_columns():
    assert exported("csv").startswith(b"label,account,start,end,known_at,kind,")
    assert pq.read_table(io.BytesIO(exported("parquet"))).shape == (0, 13)


def test_an_unknown_format_is_refused_with_the_known_ones():
    response = with_token("lead").get("/api/v1/incidents/", {"format": "xml"})
    assert (response.status_code, response.json()) == (400, {"format": ["Choose one of csv, jsonl, parquet."]})


def test_the_command_the_page_and_the_api_give_the_same_export(tmp_path, capsysbinary):
    label("0071")
    call_command("export", "incidents")
    assert capsysbinary.readouterr().out == exported("csv")
    assert signed_in("lead").get("/incidents/download/csv/").getvalue() == exported("csv")
    call_command("export", "incidents", "--output", str(tmp_path / "out.jsonl"))
    assert (tmp_path / "out.jsonl").read_bytes() == exported("jsonl")


def test_an_output_that_cannot_be_written_gets_one_clear_message(tmp_path):
    with pytest.raises(CommandError, match=r"Cannot write .*out\.csv: No such file or directory"):
        call_command("export", "incidents", "--output", str(tmp_path / "missing" / "out.csv"))


def test_a_failure_halfway_keeps_the_file_that_was_there(tmp_path):
    def fails_halfway():
        yield b"half"
        raise OSError("The disk is full.")

    path = tmp_path / "out.csv"
    path.write_text("last month")
    with pytest.raises(OSError, match="full"):
        write_whole(path, fails_halfway())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["last month"]
