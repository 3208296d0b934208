import csv
import io
import zipfile

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from fraudui.ingest import actions
from fraudui.ingest.models import Job, Source, StagedFile
from fraudui.ingest.uploads import preview
from fraudui.ingest.uploads.actions import run_jobs
from fraudui.store.models import Import
from tests.cases.pages import Page
from tests.ingest.feeding import HEADER, call, finished_job, post, run, send, source_client, stored, written
from tests.users.cast import signed_in, with_token

pytestmark = pytest.mark.django_db(transaction=True)

LOCAL = HEADER + call(0, zone="") + call(1, zone="")


def hours():
    return [time.hour for time in stored("time")]


def test_a_preview_names_the_way_out_in_the_pages_words_and_stores_nothing():
    lead = signed_in("lead")
    assert "“Time zone”" in Page(send(lead, LOCAL, preview=1)).text
    assert "“Time zone”" in Page(send(lead, LOCAL)).text
    assert "100 1 May 2024, 03:00:00 UTC +33142685300" in Page(send(lead, LOCAL, preview=1, timezone="Asia/Tokyo")).text
    assert "The file is empty" in send(lead, " ").text
    assert not Job.objects.exists()


def test_the_report_counts_every_row_and_gives_the_rejected_ones_back():
    lead, start = signed_in("lead"), "100,2024-05-01T12:00Z"
    rows = [f"a,{start},60", f"a,{start},60", f"a,{start},90", "b,100,2024-05-20T12:00Z,5", f"c,{start},=1+1", "d,1"]
    url = send(lead, "\n".join(["id,account,time,duration", *rows, ""])).url
    assert "Waiting for a worker" in lead.get(url).text

    run_jobs()

    report = lead.get(url, follow=True)
    assert "Rows 6 in the file New events 2 not seen before Merged 1" in Page(report).text
    assert "Duplicate 1 known already" in Page(report).text
    assert "First event 1 May 2024, 12:00 UTC Last event 20 May 2024" in Page(report).text
    download = lead.get(report.request["PATH_INFO"] + "rejects.csv").getvalue().decode()
    first, second = csv.DictReader(io.StringIO(download))
    assert (first["line"], first["id"], first["duration"]) == ("6", "c", "'=1+1")
    assert (second["line"], second["cause"]) == ("7", "the row has 2 cells where the header has 4")
    assert not StagedFile.objects.exists()


def test_an_archive_gives_an_import_a_file_and_its_settings_can_become_a_source():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for minute in (0, 1):
            archive.writestr(f"{minute}.csv", HEADER.replace("account", "Line") + call(minute))
    lead = signed_in("lead")
    url = send(lead, packed.getvalue(), name="may.zip", save_as="pbx", **{"map-account": "=Line"}).url
    run_jobs()
    assert {"may.zip/0.csv", "may.zip/1.csv"} <= set(Page(lead.get(url)).pieces)
    assert Source.objects.get().reading["mapping"] == {"account": "Line"}
    assert stored("namespace") == ["pbx", "pbx"]


def test_a_fault_past_the_preview_is_mended_without_sending_the_file_again(monkeypatch):
    monkeypatch.setattr(preview, "ROWS_READ", 1)
    lead = signed_in("lead")
    url = send(lead, HEADER + call(0) + call(1).replace("+33142685300", "02079460123")).url
    assert finished_job().state == "failed"
    assert "“Dialling plan”" in Page(lead.get(url)).text
    lead.post(url, {"region": "GB"})
    assert finished_job().state == "done"
    assert stored("number") == ["+33142685300", "+442079460123"]


def test_a_job_whose_worker_died_half_way_counts_once(monkeypatch):
    def die_after_one_record(deliveries):
        (delivery,) = deliveries
        actions.append_records([type(delivery)(delivery.origin, delivery.records[:1])])
        Import.objects.update(state="accepting")
        raise MemoryError

    send(signed_in("lead"), HEADER + call(0) + call(1))
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(actions, "append_and_score", die_after_one_record)
        run_jobs()
    assert finished_job().imports.values_list("events", "duplicates").get() == (2, 0)
    assert len(stored("time")) == 2


def test_the_page_reads_an_import_again_and_withdraws_it(tmp_path):
    run("import", written(tmp_path, LOCAL), "--timezone", "UTC")
    lead, wrong = signed_in("lead"), Import.objects.get().pk
    assert {"name": "timezone", "value": "UTC"}.items() <= next(
        each for each in Page(lead.get(f"/data/imports/{wrong}/read-again/")).inputs if each["name"] == "timezone"
    ).items()
    lead.post(f"/data/imports/{wrong}/read-again/", {"timezone": "Europe/Paris"})
    right = finished_job().imports.get().pk
    assert hours() == [10, 10]
    assert lead.get(f"/data/imports/{wrong}/read-again/").url == f"/data/imports/{right}/read-again/"
    assert "was withdrawn" in lead.post(f"/data/imports/{right}/withdraw/", follow=True).text
    assert hours() == []


def test_the_api_reads_again_only_with_settings_that_work_and_only_once():
    lead = with_token("lead")
    (wrong,) = post(lead, LOCAL, "?timezone=UTC").json()["imports"]

    def again(**settings):
        return lead.post(f"/api/v1/imports/{wrong}/reread/", settings, content_type="application/json")

    assert again(map=["account=missing"]).status_code == 400
    assert hours() == [12, 12]
    right = again(timezone="Europe/Paris").json()["id"]
    assert f"read again as import {right}" in again(timezone="Asia/Tokyo").json()["detail"]
    assert hours() == [10, 10]
    listed = lead.get("/api/v1/imports/").json()["results"]
    assert [(each["id"], each["state"]) for each in listed] == [(right, "accepted"), (wrong, "withdrawn")]
    assert [lead.post(f"/api/v1/imports/{right}/withdraw/").status_code for _ in range(2)] == [202, 409]
    assert hours() == []


def test_the_command_reads_all_of_a_source_again_as_it_is_set_now():
    pbx = source_client("pbx", "--timezone", "UTC")
    for minute in (0, 1):
        post(pbx, HEADER + call(minute, zone=""))
    run("source", "set", "pbx", "--timezone", "Europe/Paris")
    run("imports", "reread", "--source", "pbx")
    assert hours() == [10, 10]
    assert run("imports").count("withdrawn") == 2
    run("imports", "withdraw", "--source", "pbx")
    assert hours() == []
    with pytest.raises(CommandError, match="no import 0"):
        run("imports", "show", 0)


def test_an_imports_own_rate_deck_prices_its_second_reading(tmp_path):
    deck = written(tmp_path, "prefix,price\n33,0.5\n", "deck.csv")
    run("import", written(tmp_path, LOCAL), "--timezone", "UTC", "--rates", deck)
    run("imports", "reread", Import.objects.get().pk, "--timezone", "Europe/Paris")
    assert stored("cost") == [0.5, 0.5]
    assert "Time zone: Europe/Paris" in run("imports", "show", Import.objects.latest("pk").pk)


def test_pages_cost_the_same_few_queries_however_much_was_sent():
    for name in "abc":
        client = source_client(name)
        for minute in range(3):
            (last,) = post(client, HEADER + call(minute)).json()["imports"]
    lead = signed_in("lead")
    for url, most in {"": 8, "?all": 8, "sources/a/": 6, f"imports/{last}/": 5, "upload/": 3, "accounts/": 4}.items():
        with CaptureQueriesContext(connection) as queries:
            assert lead.get(f"/data/{url}").status_code == 200
        assert len(queries) <= most, url
