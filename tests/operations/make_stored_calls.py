"""Writes the stored database of simulated calls and logins, with notes of what it showed when it was made.

    python -m tests.operations.make_stored_calls

As with `make_stored_database`, run it again only while the stored format is unreleased.
"""

import csv
import io
import json
from collections import Counter
from itertools import pairwise
from urllib.parse import quote

from tests.operations.make_stored_database import FILE as PAYMENTS
from tests.operations.make_stored_database import write

FILE = PAYMENTS.with_name("format-1-calls-and-logins.zip")
NOTES = "notes.json"
LISTED_NUMBER = "+252612345678"
MOST_RECORDS_AN_ACCOUNT, LAST_RECORDS = 400, 40
ALERTS = "SELECT alert::text, type, state FROM alerts_delivery ORDER BY id"
CASE_FIELDS = ("id", "account", "stream", "risk", "state", "verdict", "reason", "opened", "start", "end", "history")


def shown(get, caller):
    """What people could read, through the API alone, so that it holds whatever becomes of the tables."""
    cases = [get(f"cases/{pk}/") for pk in sorted(case["id"] for case in get("cases/?state=all")["results"])]
    (account,) = (each for each in get(f"accounts/?q={caller}") if each["stream"] == "calls")
    return {
        "cases": [{name: case[name] for name in CASE_FIELDS} | _events(get, f"cases/{case['id']}") for case in cases],
        "caller": _events(get, f"accounts/{account['account_key']}"),
        "imports": [get(f"imports/{each['id']}/") for each in get("imports/")["results"]],
        "lists": get("lists/calls/block/")["results"],
        "audit": [get(f"audit/?action={action}")["results"] for action in ("user", "version", "list", "alert")],
    }


def _events(get, owner):
    events = get(f"{owner}/events/")["results"]
    return {
        "events": [{"time": event["time"], "values": event["values"]} for event in events],
        "records": [get(f"{owner}/events/{quote(event['place'])}/records/") for event in events[:10]],
    }


def fill():
    from django.db import connection
    from django.test import Client

    from fraudui.cases.actions import decide
    from fraudui.cases.models import Case
    from fraudui.lists.actions import add_entries
    from fraudui.tuning.actions import promote
    from fraudui.tuning.models import TrainedModel
    from fraudui.users.actions import add_user, issue_token
    from tests.alerts.targets import FORM
    from tests.pipeline.feeding import as_csv, feed, settle
    from tests.scoring.engine.trained import trained
    from tests.users.cast import signed_in

    lead = add_user("simulator", "lead")
    signed_in("admin").post("/alerts/add/webhook/", FORM | {"address": "https://alerts.invalid/", "paused": True})
    calls, logins = _simulated("calls", "pbx_hack", seed=6), _simulated("logins", "brute_force", seed=1)
    # They end with a call that is still up, and has reported twice.
    active = [(index, row["id"]) for index, row in enumerate(calls) if row["status"] == "active"]
    calls = calls[: 1 + max(index for (_, last), (index, call) in pairwise(active) if call == last)]
    for stream, rows in ("calls", calls), ("logins", logins):
        feed(rows[:-LAST_RECORDS], stream, region="US")
        models = trained(stream).configuration.models
        promote(TrainedModel.objects.create(stream=stream, payload=models.to_bytes(), facts=models.facts), lead)
        last = feed(rows[-LAST_RECORDS:], stream, region="US")
        first, *_ = Case.objects.filter(stream=stream, link="").order_by("-risk")
        decide(first.pk, lead, "fraud", note="This verdict is simulated.")
        settle(stream)
    add_entries("calls", "block", "number", [LISTED_NUMBER], lead)
    settle("calls")

    client = Client(headers={"Authorization": f"Bearer {(token := issue_token(lead))}"})
    suspects = {calls[-1]["account"], *Case.objects.values_list("account", flat=True)}
    with connection.cursor() as cursor:
        alerts = cursor.execute(ALERTS).fetchall()
    notes = {
        "token": token,
        "shown": shown(lambda path: client.get(f"/api/v1/{path}").json(), calls[-1]["account"]),
        "alerts": alerts,
        "sent": {
            "calls": as_csv([row for index, row in enumerate(calls) if row["updated"] or index % 50 == 0]),
            "logins": as_csv(logins[:-LAST_RECORDS:20]),
        },
        "call_in_progress": calls[-1],
        "quiet_account": Counter(row["account"] for row in calls if row["account"] not in suspects).most_common()[0][0],
        "last_logins": {"id": last.pk, "events": last.events},
    }
    assert alerts
    assert max(map(len, notes["shown"]["caller"]["records"])) > 1
    return {NOTES: json.dumps(notes)}


def _simulated(stream, attack, seed):
    from scoring.simulate import simulate
    from tests.scoring.engine.trained import as_text

    attacks = {"incidents": 5, "kinds": (attack,), "attacks_from_day": 14, "scale": (0.5, 0.7)}
    records = simulate(stream, accounts=20, days=18, seed=seed, **attacks).records
    rows = list(csv.DictReader(io.StringIO(as_text(records))))
    sizes = Counter(row["account"] for row in rows)
    with_totals = {row["account"] for row in rows if row["status"] == "active"}
    return [row for row in rows if sizes[row["account"]] <= MOST_RECORDS_AN_ACCOUNT or row["account"] in with_totals]


if __name__ == "__main__":
    write(FILE, fill)
