import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.labels.models import Label
from fraudui.store.models import LogEntry
from tests.console.leading import Lead
from tests.pipeline.feeding import account_key, feed, profiles, settle
from tests.pipeline.weeks import ATTACK, HONEST, VICTIM, time_of
from tests.users.cast import user, with_token

pytestmark = pytest.mark.django_db(transaction=True)

HEADER = "label,account,start,end,id\n"
NIGHT = "2019-03-25,2019-03-25,"


def post(text, **options):
    options = {"stream": "calls", "timezone": "UTC"} | options
    return with_token("lead").post("/api/v1/labels/", HEADER + text, "text/csv", query_params=options).json()


def standing(*fields):
    return list(Label.objects.standing().order_by("pk").values_list(*fields))


def test_an_import_says_what_matched_teaches_the_profile_and_can_be_taken_back():
    feed(HONEST + ATTACK)
    attacked = profiles()[account_key(VICTIM)]
    rows = f"fraud,{VICTIM},{NIGHT}\nfraud,0072,{NIGHT}\nfraud,9999,{NIGHT}\nnonpayment,,,,e2\nfraud,,,,nothing\n"
    counts = {"rows": 5, "matched": 3, "with_events": 2, "repeated": 0, "stored": 3}
    assert post(rows, dry_run="true")["counts"] == counts and standing("pk") == []

    done = post(rows)
    assert done["counts"] == counts and len(done["warnings"]) == 3
    assert standing("label", "account", "source", "event_id")[1:] == [
        ("fraud", "0072", "file", ""),
        ("nonpayment", "0073", "file", "e2"),
    ]
    assert standing("start")[2] == (time_of(HONEST[2]),)
    assert standing("position", "pk") == list(LogEntry.objects.filter(kind="label").values_list("position", "subject"))
    settle()
    taught = profiles()[account_key(VICTIM)]
    assert taught != attacked
    assert post(rows)["counts"] == counts | {"repeated": 3, "stored": 0}

    assert with_token("lead").delete(f"/api/v1/labels/{done['id']}/").status_code == 204
    settle()
    assert standing("pk") == [] and profiles()[account_key(VICTIM)] != taught


def test_a_file_that_is_keyed_by_something_else_gets_a_warning_that_says_by_what():
    feed([row | {"customer": "ACME"} for row in HONEST])
    for account, hint in ("ACME", "keyed by customer"), ("442079460001", "keyed by number"), ("71", "leading zeros"):
        (warning,) = post(f"fraud,{account},{NIGHT}")["warnings"]
        assert hint in warning
    assert standing("pk") == []


def test_an_account_in_two_namespaces_is_labelled_only_where_it_is_named():
    feed(HONEST[:9], namespace="east")
    assert post(f"fraud,{VICTIM},{NIGHT}", dry_run="true")["counts"]["matched"] == 1
    feed(HONEST[:9], namespace="west")
    assert "several namespaces" in post(f"fraud,{VICTIM},{NIGHT}")["warnings"][0]
    post(f"fraud,{VICTIM},{NIGHT}", namespace="west")
    assert standing("namespace") == [("west",)]


def test_a_bad_row_refuses_the_file_on_the_page():
    feed(HONEST[:9])
    file = SimpleUploadedFile("known.csv", f"{HEADER}fraud,{VICTIM},{NIGHT}\nmaybe,0072,{NIGHT}\n".encode())
    lead = Lead("/learning/calls/labels/").press("Import", {"file": file, "timezone": "UTC"})
    assert lead.status == 400 and "Line 3" in lead.read()
    assert "Say which stream" in post(f"fraud,{VICTIM},{NIGHT}", stream="")["detail"]
    assert "add ?timezone=" in post(f"fraud,{VICTIM},{NIGHT}", timezone="")["detail"]
    assert standing("pk") == []


def test_an_export_in_any_format_imports_again_as_the_same_labels(tmp_path):
    feed([row | {"account": f"={row['account']}"} for row in HONEST + ATTACK], namespace="east")
    decide(Case.objects.get().pk, user("analyst"), "fraud", "-premium", holder="compromised")
    kept = ("stream", "namespace", "account", "account_key", "label", "start", "end", "known_at", "kind", "holder")
    given = standing(*kept, "loss", "currency")
    for name, *options in ["a.csv"], ["a.xlsx"], ["a.jsonl"], ["a.parquet"], ["a.zip", "--include=events"]:
        call_command("export", "incidents", f"--output={tmp_path / name}", *options)
        Label.objects.update(retracted_position=0)
        call_command("labels", tmp_path / name)
        assert standing(*kept, "loss", "currency") == given, name
