import base64
import json
from urllib.parse import quote

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.test import Client
from django.urls import reverse

from fraudui.ingest.models import Source
from fraudui.store.models import Import
from tests.cases.pages import Page
from tests.ingest.feeding import HEADER, call, post, run, send, source_client, stored, written
from tests.scoring.formats.asterisk_rows import master, row, unique_id
from tests.support.command_line import CommandLine
from tests.users.cast import signed_in, with_token

committed = pytest.mark.django_db(transaction=True)


@committed
def test_a_source_saved_on_the_page_reads_a_file_with_all_its_settings(tmp_path):
    deck = SimpleUploadedFile("deck.csv", b"prefix,price\n4420,0.30\n")
    settings = {"timezone": "Europe/London", "region": "gb", "outside_prefix": "9", "currency": "gbp", "drop": "PIN"}
    signed_in("lead").post("/data/new-source/", {"name": "pbx", "mapping": "account=Line", "rates": deck, **settings})
    path = written(tmp_path, "Line,time,number,duration,PIN\n007,2024-05-01 13:00,902079460123,120,4321\n")

    run("import", path, "--source", "pbx")

    ((time, *event),) = stored("time", "namespace", "account", "number", "cost", "currency", "extra")
    assert (time.hour, *event) == (12, "pbx", "007", "+442079460123", 0.6, "GBP", None)


@pytest.mark.django_db
def test_setting_one_option_keeps_the_others_and_an_empty_one_clears_it():
    run("source", "add", "pbx", "--region", "GB", "--timezone", "UTC", "--trunk", "carrier")
    shown = run("source", "set", "pbx", "--timezone", "", "--namespace", "", "--quiet-after", "6")
    assert "Dialling plan: GB\nTrunks: carrier\nToken: none\nWarns of silence: after 6 h" in shown
    assert "Time zone" not in shown


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "pbx"], "already exists"),
        (["add", "a b"], "letters, numbers"),
        (["set", "pbx", "--timezone", "Mars"], "Mars"),
        (["set", "pbx", "--currency", "euros"], "three letters"),
        (["set", "pbx", "--encoding", "hex"], "no encoding"),
        (["set", "pbx", "--format", "okta", "--stream", "calls"], "are logins, not calls"),
        (["set", "pbx", "--quiet-after", "soon"], "whole hours"),
        (["token", "other"], "The sources are: pbx"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_cause(arguments, message):
    run("source", "add", "pbx")
    with pytest.raises(CommandError, match=message):
        run("source", *arguments)


@committed
def test_freeswitch_posts_forms_with_the_token_as_its_basic_password():
    run("source", "add", "switch")
    secret = base64.b64encode(f"any:{run('source', 'token', 'switch').strip()}".encode()).decode()
    times = {"start_epoch": "1714564800", "answer_epoch": "1714564805", "end_epoch": "1714564865", "billsec": "60"}

    def leg(uuid):
        profile = {"caller_id_number": "1001", "destination_number": "+33142685300"}
        variables = {"uuid": uuid, "accountcode": "1001", "hangup_cause": "NORMAL_CLEARING", **times}
        return json.dumps({"core-uuid": "core", "variables": variables, "callflow": [{"caller_profile": profile}]})

    assert "Basic" in post(Client(), leg("a"))["WWW-Authenticate"]
    switch = Client(headers={"Authorization": f"Basic {secret}"})
    for content_type, body in {
        "application/json": leg("a"),
        "application/x-www-form-urlencoded": "cdr=" + quote(leg("b")),
        "application/x-www-form-base64-encoded": "cdr=" + base64.b64encode(leg("c").encode()).decode(),
    }.items():
        assert post(switch, body, "?uuid=x", content_type=content_type).status_code == 202
    assert stored("id", "namespace", "duration") == [(uuid, "switch", 60) for uuid in "abc"]


@pytest.mark.django_db
def test_a_source_token_feeds_only_its_own_accounts_and_only_until_replaced():
    pbx = source_client("pbx", "--stream", "calls")
    assert "Leave out: namespace" in post(pbx, HEADER + call(), "?namespace=other").json()["detail"]
    assert "sends calls, not logins" in post(pbx, HEADER + call(), stream="logins").json()["detail"]
    assert [pbx.get(f"/api/v1/{route}/").status_code for route in ("cases", "imports", "status")] == [401, 401, 200]
    assert not Import.objects.exists()

    page = signed_in("lead").post("/data/sources/pbx/token/")
    (token,) = (word for word in Page(page).pieces if word.startswith("fraudui_source_"))
    assert token not in str(list(Source.objects.values()))
    assert post(pbx, HEADER + call()).status_code == 401
    renewed = Client(headers={"Authorization": f"Bearer {token}"})
    assert post(renewed, HEADER + call()).status_code == 202
    run("source", "revoke", "pbx")
    assert post(renewed, HEADER + call()).status_code == 401


@pytest.mark.django_db
def test_a_user_names_a_source_and_cannot_unmask_it():
    run("source", "add", "pbx", "--drop", "pin")
    body = "account,time,number,pin\n1,2024-05-01T12:00Z,100,4321\n"
    post(with_token("ingest"), body, "?source=pbx&drop=other")
    assert Import.objects.values_list("source__name", "columns").get() == ("pbx", ["account", "time", "number"])
    with pytest.raises(CommandError, match="has sent records"):
        run("source", "remove", "pbx")


@pytest.mark.django_db
def test_a_body_past_the_limit_is_refused(settings):
    settings.UPLOAD_LIMIT = 50
    assert post(with_token("ingest"), HEADER + call()).status_code == 413
    assert "The limit for an upload" in send(signed_in("lead"), HEADER + call()).text


@committed
def test_snapshots_show_a_call_in_progress_and_its_record_replaces_them():
    pbx = source_client("pbx", "--format", "asterisk", "--region", "GB", "--trunk", "carrier")
    assert "Calls in progress: not seen" in run("source", "show", "pbx")
    dial = "PJSIP/0033142685300@carrier,60,T"
    line = f"PJSIP/100-00000001!office!0033142685300!1!Up!Dial!{dial}!100!!!3!40!bridge!{unique_id()}\n"

    assert post(pbx, "\n", "?format=asterisk-channels").json()["accepted"] == 0
    assert post(pbx, line, "?format=asterisk-channels").json()["accepted"] == 1
    assert stored("status", "duration") == [("active", 40)]
    assert "Calls in progress: seen" in run("source", "show", "pbx")

    post(pbx, master(row(talk=600)))
    assert stored("status", "duration") == [("answered", 600)]


@committed
def test_the_accounts_file_fills_in_customer_and_segment(tmp_path):
    run("source", "add", "pbx")
    run("accounts", written(tmp_path, "Account,Plan,Customer,TZ\n007,gold,Acme,Asia/Tokyo\n008,tin,Beta,\n"))
    lead = signed_in("lead")
    send(
        lead, "Line,segment\n008,reception\n", "/data/accounts/", source=Source.objects.get().pk, mapping="account=Line"
    )

    run("import", written(tmp_path, HEADER + call(0, "007") + call(1, "008") + call(2, "7")), "--source", "pbx")

    assert stored("customer", "segment") == [("Acme", "gold"), (None, "reception"), (None, None)]
    assert "007 Every one gold Acme Asia/Tokyo" in Page(lead.get("/data/accounts/")).text
    key = stored("account_key")[0]
    assert "Plan gold Time zone Asia/Tokyo" in Page(lead.get(reverse("accounts:account", args=[key]))).text
    assert "Line 3: account" in Page(send(lead, "account,plan\n1,a\n1,b\n", "/data/accounts/")).text
    run("accounts", written(tmp_path, "account,plan\n009,gold\n"), "--replace")
    assert "007" not in Page(lead.get("/data/accounts/")).pieces


def test_inspecting_a_file_with_nothing_to_mask_creates_no_home(tmp_path):
    home = tmp_path / "home"
    assert "+33142685300" in CommandLine(FRAUDUI_HOME=home)("inspect", written(tmp_path, HEADER + call())).stdout
    assert not home.exists()
