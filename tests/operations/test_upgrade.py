"""Every release must open the databases in `stored/`, migrate them, and score on from their state."""

import csv
import io
import json
from contextlib import contextmanager
from datetime import datetime, timedelta
from zipfile import ZipFile

import psycopg

from fraudui.stack import places
from tests.operations import make_stored_calls as calls
from tests.operations.contents import database_of
from tests.operations.make_stored_database import FILE, LISTED_MERCHANT, STREAM, WAITING_IN_LOG
from tests.pipeline.feeding import as_csv
from tests.support.installation import fetch, free_port
from tests.support.waiting import eventually

QUIET_AND_ACTIVE = """
    SELECT account, max(currency), (SELECT clock FROM store_sequencer) FROM store_event
    WHERE account_key NOT IN (SELECT account_key FROM cases_case UNION SELECT account_key FROM cases_touch)
    GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1"""
DECIDED = "SELECT id, account, risk, verdict FROM cases_case WHERE verdict <> '' ORDER BY verdict"
COUNTS = """SELECT (SELECT count(*) FROM store_event), (SELECT count(*) FROM store_shardbatch),
                   (SELECT count(*) FROM store_failedwork)"""


def test_stored_payments_are_migrated_and_score_on(installation, tmp_path):
    installation("restore", FILE)

    with database_of(installation) as url, psycopg.connect(url, autocommit=True) as database:
        decided, (events, batches, _) = database.execute(DECIDED).fetchall(), database.execute(COUNTS).fetchone()
        assert [verdict for *_, verdict in decided] == ["fraud", "legit"]
        assert batches
        account, currency, clock = database.execute(QUIET_AND_ACTIVE).fetchone()
        payment = {"account": account, "amount": 900, "currency": currency, "merchant": LISTED_MERCHANT}
        spree = [
            payment | {"id": f"new {n}", "time": (clock + timedelta(days=1, minutes=n)).isoformat()} for n in range(9)
        ]
        (path := tmp_path / "more.csv").write_text(as_csv(spree))

        installation("import", path, f"--stream={STREAM}")

        assert database.execute(COUNTS).fetchone() == (events + WAITING_IN_LOG + len(spree), 0, 0)
        assert database.execute(DECIDED).fetchall() == decided
        query = "SELECT breakdown FROM cases_evidence JOIN cases_case c ON c.id = case_id WHERE account = %s"
        (breakdown,) = database.execute(query, [account]).fetchall()[-1]
        assert breakdown["history_days"] > 10, "The stored profile should have been used."
        assert {"lists", "xgboost", "forest"} <= {finding["detector"] for finding in breakdown["findings"]}
        incidents = csv.DictReader(io.StringIO(installation("export", "incidents").stdout))
        assert ("fraud", decided[0][1]) in [(each["label"], each["account"]) for each in incidents]


def test_stored_calls_and_logins_read_as_they_did_and_still_count_once(installation, tmp_path):
    with ZipFile(calls.FILE) as members:
        then = json.loads(members.read(calls.NOTES))
    installation("restore", calls.FILE)

    def send(stream, text):
        (path := tmp_path / "more.csv").write_text(text)
        installation("import", path, f"--stream={stream}", "--region=US")
        return get(f"imports/{max(each['id'] for each in get('imports/')['results'])}/")

    with api_of(installation, then["token"]) as (get, database):
        assert only_fields_of(then["shown"], calls.shown(get, then["call_in_progress"]["account"])) == then["shown"]
        assert database.execute(calls.ALERTS).fetchall() == [tuple(alert) for alert in then["alerts"]]

        for stream, text in then["sent"].items():
            report = send(stream, text)
            assert report["duplicates"] == report["rows"] > 0

        up = then["call_in_progress"]
        later = datetime.fromisoformat(up["updated"]) + timedelta(minutes=1)
        ending = up | {"status": "answered", "updated": later.isoformat(), "duration": float(up["duration"]) + 60}
        call = {"account": then["quiet_account"], "number": calls.LISTED_NUMBER, "duration": 3000, "cost": 90}
        spree = [call | {"id": f"new {n}", "time": (later + timedelta(minutes=n)).isoformat()} for n in range(9)]
        report = send("calls", as_csv([ending, *(each | {"currency": "USD"} for each in spree)]))
        assert (report["merged"], report["events"]) == (1, len(spree))
        (case,) = get(f"cases/?q={then['quiet_account']}")["results"]
        breakdown = get(f"cases/{case['id']}/")["breakdown"]
        assert breakdown["history_days"] > 10, "The stored profile should have been used."
        assert {"lists", "xgboost", "forest"} <= {finding["detector"] for finding in breakdown["findings"]}

        before = get("status/")["events"]
        installation("imports", "withdraw", then["last_logins"]["id"])
        assert get("status/")["events"] == before - then["last_logins"]["events"]
        assert database.execute(COUNTS).fetchone()[1:] == (0, 0)


@contextmanager
def api_of(installation, token):
    """With no worker, so that no stored alert is sent."""
    port = free_port()

    def get(path):
        return json.loads(fetch(port, f"/api/v1/{path}", Authorization=f"Bearer {token}"))

    with installation.start("web", "--port", port, "--processes", 1) as web:
        try:
            eventually(lambda: fetch(port, "/health/"))
            with psycopg.connect(places.database_url(installation.home), autocommit=True) as database:
                yield get, database
        finally:
            web.terminate()


def only_fields_of(old, new):
    """A later release may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: only_fields_of(old[name], value) for name, value in new.items() if name in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(only_fields_of, old, new))
    return new
