import csv
import io
import json
import zipfile
from datetime import timedelta

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from django.core.management import CommandError, call_command

from fraudui.audit.models import AuditEntry
from fraudui.cases.actions import decide
from fraudui.labels.actions import retract_label
from fraudui.labels.export import tables, workbook
from fraudui.labels.export.formats import FORMATS
from fraudui.labels.files import write_whole
from fraudui.labels.models import Label
from scoring.csv_output import without_guard
from scoring.read import load, read_labels
from scoring.reading import Masking, Reading
from tests.cases import traffic
from tests.cases.bare import END, bare_case
from tests.cases.traffic import NIGHT
from tests.users.cast import signed_in, user, with_token

pytestmark = pytest.mark.django_db

PLAIN = ["+447700900123", "-2", "'quoted", "0071", 'a,"b"\nc', "Zoë", "<r><t>&</r>", "{=1}", "http://a.example"]
FORMULAS = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x"]
AWKWARD = [*PLAIN, *FORMULAS, "\t=1", " =1", "'=1", "'+44"]


def label(account, verdict="fraud", note="", **case):
    return decide(bare_case(account, **case).pk, user("analyst"), verdict, kind="hacked PBX", note=note)


def exported(name, **chosen):
    response = with_token("lead").get("/api/v1/incidents/", {"format": name, **chosen})
    assert response.status_code == 200
    return response.getvalue()


def accounts(**chosen):
    return [json.loads(line)["account"] for line in exported("jsonl", **chosen).splitlines()]


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(tables, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr(tables, "INCIDENTS_A_QUERY", 3)
    monkeypatch.setattr(workbook, "ROWS_A_SHEET", 7)


def test_an_incident_has_the_columns_of_a_labels_file_and_then_its_case(settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    case = label("0071", note="Called the owner", segment="shops")
    label("0072", "inconclusive")
    Label.objects.update(loss=12.5, currency="GBP", holder="compromised")
    assert list(json.loads(exported("jsonl")).items()) == [
        ("label", "fraud"),
        ("account", "0071"),
        ("start", "2019-03-25T02:00:00Z"),
        ("end", "2019-03-25T03:00:00.000250Z"),
        ("known_at", case.decided.isoformat().replace("+00:00", "Z")),
        ("kind", "hacked PBX"),
        ("id", None),
        ("incident", case.labels.get().pk),
        ("stream", "calls"),
        ("namespace", None),
        ("segment", "shops"),
        ("source", "case"),
        ("holder", "compromised"),
        ("loss", 12.5),
        ("currency", "GBP"),
        ("case_id", case.pk),
        ("risk", 99.95),
        ("reason", case.reason),
        ("analyst", "analyst"),
        ("note", "Called the owner"),
    ]


def test_standing_incidents_are_chosen_by_period_stream_segment_and_verdict(settings):
    label("a", segment="shops")
    label("b", "legit", stream="logins")
    label("c").labels.update(start=NIGHT + timedelta(days=2), end=NIGHT + timedelta(days=4))
    retract_label(label("taken back").labels.get())
    assert accounts() == ["a", "b", "c"]
    assert accounts(segment="shops") == ["a"]
    assert accounts(stream="logins") == accounts(verdict="legit") == ["b"]
    assert accounts(since="2019-03-28", until="2019-03-28") == ["c"]
    assert accounts(until="2019-03-25") == accounts(until="2019-03-25T02:00Z") == ["a", "b"]
    assert accounts(until="2019-03-24") == []
    settings.TIME_ZONE = "America/New_York"
    assert accounts(until="2019-03-24") == ["a", "b"]


def test_no_csv_cell_is_a_formula_and_the_text_can_be_recovered(small_pieces):
    for text in AWKWARD:
        label(text, note=text)
    rows = csv_rows(exported("csv"))
    signed = {cell for row in rows for cell in row.values() if cell.lstrip().startswith(tuple("=+-@"))}
    assert signed == {"+447700900123", "-2"}
    assert without_guard(pa.array(row["account"] for row in rows)).to_pylist() == AWKWARD


def test_text_is_exact_in_the_other_formats(small_pieces):
    for text in AWKWARD:
        label(text)
    assert accounts() == AWKWARD
    table = pq.read_table(io.BytesIO(exported("parquet")))
    assert (table["account"].to_pylist(), table["end"][0].as_py()) == (AWKWARD, END)
    sheets = openpyxl.load_workbook(io.BytesIO(exported("xlsx"))).worksheets
    cells = [cell for sheet in sheets for cell in sheet["B"][1:]]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(text, "s", None) for text in AWKWARD]
    assert [sheet["B1"].value for sheet in sheets] == ["account"] * 3


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_reads_again_as_the_same_labels(name, small_pieces):
    for text in PLAIN + FORMULAS:
        label(text)
    Label.objects.filter(account="0071").update(event_id="007", label="legit")
    (raw,) = load(exported(name), f"incidents.{name}", Masking(b"key"))
    read = read_labels(raw, Reading()).to_pydict()
    if name == "csv":
        read["account"] = without_guard(pa.array(read["account"])).to_pylist()
    labels = Label.objects.order_by("id")
    assert read.pop("id") == [each.event_id or None for each in labels]
    for column in ("label", "account", "start", "end", "known_at", "kind"):
        assert read[column] == [getattr(each, column) for each in labels]


def test_events_and_features_come_as_tables_beside_the_incidents(tmp_path, small_pieces, transactional_db):
    case = traffic.imported_case(tmp_path, "calls", traffic.calls())
    decide(case.pk, user("analyst"), "fraud", start=NIGHT, end=NIGHT + timedelta(minutes=9))
    incident = case.labels.get()
    archive = zipfile.ZipFile(io.BytesIO(exported("csv", include=["features", "events"])))
    assert archive.namelist() == ["incidents.csv", "events.csv", "features.csv"]
    assert archive.read("incidents.csv") == exported("csv")
    events = csv_rows(archive.read("events.csv"))
    assert [(row["incident"], row["number"]) for row in events] == [
        (str(incident.pk), f"+4490987900{step:02}") for step in range(10)
    ]

    Label.objects.update(event_id=events[3]["id"])
    archive = zipfile.ZipFile(io.BytesIO(exported("parquet", include=["features", "events"])))
    assert pq.read_table(archive.open("events.parquet"))["id"].to_pylist() == [events[3]["id"]]
    features = pq.read_table(archive.open("features.parquet")).to_pylist()
    peak = case.evidence.latest("id").breakdown
    assert peak["terms"]
    assert [(row["metric"], row["window"], row["value"], row["label"]) for row in features if row["metric"]] == [
        (term["metric"], term["window"], term["value"], "fraud") for term in peak["terms"]
    ]
    assert [row["share"] for row in features if row["detector"]] == [each["share"] for each in peak["findings"]]


def test_an_export_of_nothing_still_has_its_columns():
    assert exported("csv").startswith(b'"label","account","start","end","known_at","kind",')
    assert pq.read_table(io.BytesIO(exported("parquet"))).shape == (0, 20)
    assert openpyxl.load_workbook(io.BytesIO(exported("xlsx"))).active["A1"].value == "label"


def test_each_export_is_audited_with_what_was_chosen():
    label("0071")
    exported("csv", verdict="fraud", since="2019-03-01")
    entry = AuditEntry.objects.get(action="incidents.exported")
    chosen = {"format": "csv", "incidents": 1, "verdict": "fraud", "since": "2019-03-01T00:00:00+00:00"}
    assert (entry.actor, entry.details) == ("lead", chosen)


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"format": "xml"}, "Choose one of csv, xlsx, jsonl, parquet."),
        ({"since": "last week"}, "Give a date such as"),
        ({"until": "9999-12-31"}, "Give a year from"),
        ({"until": "2019-01-01", "since": "2019-01-02"}, "The period ends before it starts."),
        ({"segment": "\0"}, "Null characters"),
        ({"verdcit": "fraud"}, "There is no such parameter."),
    ],
)
def test_a_bad_choice_is_refused_in_words(chosen, message):
    response = with_token("lead").get("/api/v1/incidents/", chosen)
    assert response.status_code == 400
    assert response.json()[next(iter(chosen))][0].startswith(message)


def test_the_page_lists_what_its_links_download(django_assert_max_num_queries):
    for account in range(12):
        label(f"kept {account}", "legit")
    label("left out")
    lead = signed_in("lead")
    with django_assert_max_num_queries(7):
        page = lead.get("/incidents/", {"verdict": "legit"}).text
    assert "12 incidents" in page
    assert "left out" not in page
    assert 'href="/incidents/download/xlsx/?verdict=legit"' in page
    assert lead.get("/incidents/download/csv/", {"since": "soon"}).status_code == 400


def test_the_command_takes_the_same_choices(tmp_path, capsys):
    label("a")
    label("b", "legit")
    call_command("export", "incidents", "--verdict=legit", "--include=events", f"--output={tmp_path}/out.zip")
    assert [row["account"] for row in csv_rows(zipfile.ZipFile(tmp_path / "out.zip").read("incidents.csv"))] == ["b"]
    call_command("export", "incidents", "--segment=misspelt")
    assert capsys.readouterr().err == "Exported 1 incident.\nExported 0 incidents.\n"
    with pytest.raises(CommandError, match="zip archive"):
        call_command("export", "incidents", "--include=events", f"--output={tmp_path}/out.csv")
    with pytest.raises(CommandError, match="--since: Give a date"):
        call_command("export", "incidents", "--since=soon")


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
