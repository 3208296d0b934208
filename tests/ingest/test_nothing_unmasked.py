"""Searches everything in the database, with each compressed table unpacked."""

import os
import tempfile

import pytest
from django.db import connection

from fraudui.ingest.uploads.actions import run_jobs
from fraudui.store.models import Import
from fraudui.store.payloads import unpack
from tests.ingest.feeding import post, run, send, source_client, stored, written
from tests.users.cast import signed_in

CARD, SPACED, PIN, MAIL = "4111111111111111", "5555 5555 5555 4444", "pin-739184", "ann@example.org"
PACKED = (b"\xff\xff\xff\xff", b"PAR1")


def payments(shop):
    sound = f"{CARD},2024-05-01T12:00Z,10,{shop},paid with {SPACED},{PIN},{MAIL}\n" * 30
    rejected = f"{CARD},{CARD},10,{shop},,{PIN},{MAIL}\n{CARD},{PIN},{MAIL}\n"
    return "card,time,amount,merchant,note,pin,mail\n" + sound + rejected


def dump():
    pieces = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor) + ["store_event"]:  # noqa: RUF005
            cursor.execute(f'SELECT * FROM "{table}"')
            for value in (value for row in cursor.fetchall() for value in row):
                is_table = isinstance(value, bytes) and value.startswith(PACKED)
                pieces.append(repr(unpack(value).to_pydict() if is_table else value))
    return "\n".join(pieces)


def assert_only_masked(text, *signs):
    assert all(sign in text for sign in signs)
    assert [secret for secret in (CARD, SPACED, SPACED.replace(" ", ""), PIN, MAIL) if secret in text] == []


@pytest.mark.django_db(transaction=True)
def test_no_way_in_writes_a_secret(tmp_path, monkeypatch):
    lead = signed_in("lead")
    with monkeypatch.context() as patch:
        # Past the size at which Django would by default put an upload in a temporary file.
        patch.setattr(tempfile, "tempdir", os.devnull)
        send(lead, payments("uploaded") + (" " * 999 + "\n") * 3000, name=f"{CARD}.csv", drop="pin", mask="mail")
    assert_only_masked(dump(), "uploaded", "_1111", "_4444", "masked_")
    run_jobs()

    shop = source_client("shop", "--drop", "pin", "--mask", "mail")
    assert_only_masked(post(shop, payments("posted"), stream="payments").text, "rejects")
    assert post(shop, f"{CARD},x\n{CARD},{PIN}\n", stream="payments").status_code == 400
    run("import", written(tmp_path, payments("imported"), f"{CARD}.csv"), "--source", "shop")
    assert_only_masked(
        run("watch", written(tmp_path, payments("watched"), f"{CARD}.csv"), "--source", "shop", "--once")
    )

    assert set(stored("merchant", stream="payments")) == {"uploaded", "posted", "imported", "watched"}
    assert_only_masked(dump(), "uploaded", "posted", "imported", "watched")
    for origin in Import.objects.all():
        assert_only_masked(lead.get(f"/data/imports/{origin.pk}/rejects.csv").getvalue().decode(), "_1111")
