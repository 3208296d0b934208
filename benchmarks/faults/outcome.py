"""What an install came to, without the ids and wall-clock times that differ from run to run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.faults.clients import Client, Webhook

CASE = "c.stream, c.account_key, c.opened"
OF_CASE = "JOIN cases_case c ON c.id = t.case_id"
COMPARED = {
    "events": "SELECT stream, key, time, md5((to_jsonb(t) - 'parts')::text) FROM store_event t",
    "event counts": "SELECT stream, events, clock FROM store_sequencer",
    "profiles": "SELECT account_key, md5(state) FROM store_profile",
    "daily scores": "SELECT stream, account_key, day, score, md5(t::text) FROM store_peak t",
    "versions": "SELECT stream, md5(reference::text) FROM tuning_version",
    "cases": f"SELECT {CASE} FROM cases_case c",
    "fields of cases": f"""SELECT {CASE}, key, value::text FROM cases_case c, jsonb_each(to_jsonb(c))
                           WHERE key NOT IN ('id', 'owner_id', 'created', 'due', 'decided')""",
    "strongest evidence": f"""SELECT DISTINCT ON (case_id) {CASE}, t.time, t.risk, md5(breakdown::text)
                              FROM cases_evidence t {OF_CASE} ORDER BY case_id, t.id DESC""",
    "events of campaigns": f"SELECT {CASE}, key, time, hit FROM cases_touch t {OF_CASE}",
    "contacts": f"SELECT {CASE}, field, value, events, new FROM cases_contact t {OF_CASE}",
    "history": f"SELECT {CASE}, kind FROM cases_historyentry t {OF_CASE}",
    "labels": """SELECT stream, account_key, label, start, "end", round(loss::numeric, 6) FROM labels_label""",
    "alerts": f"SELECT {CASE}, type FROM alerts_delivery t {OF_CASE}",
}
Tables = dict[str, Counter[tuple[Any, ...]]]


@dataclass(frozen=True)
class Outcome:
    tables: Tables
    broken_promises: list[str]
    figures: dict[str, int]


def outcome_of(client: Client, webhook: Webhook) -> Outcome:
    tables = {name: Counter(client.install.query(query)) for name, query in COMPARED.items()}
    figures = {
        "records": sum(len(request.records) for request in client.sent),
        "requests retried": client.retries,
        "verdicts": len(client.verdicts),
        "campaigns": len(client.install.query("SELECT 1 FROM cases_case WHERE link <> ''")),
        "alerts that came again": sum(len(bodies) > 1 for bodies in webhook.bodies.values()),
    }
    broken = [*client.wrong_answers, *_records(client), *_verdicts(client), *_alerts(client, webhook)]
    return Outcome(tables, broken, figures)


def differences(calm: Tables, disturbed: Tables) -> Iterator[str]:
    for name in COMPARED:
        missing, extra = calm[name] - disturbed[name], disturbed[name] - calm[name]
        if missing or extra:
            examples = [
                f"    {sign} {row}" for sign, rows in (("-", missing), ("+", extra)) for row in sorted(rows)[:8]
            ]
            yield "\n".join([f"{name}: {missing.total()} rows are missing, and {extra.total()} are extra", *examples])


def _records(client: Client) -> Iterator[str]:
    sent = {
        (request.stream, row["account"], row["id"])
        for request in client.sent
        for row in request.records.select(["account", "id"]).to_pylist()
    }
    stored = Counter(client.install.query("SELECT stream, account, id FROM store_event"))
    if lost := sent - stored.keys():
        yield f"{len(lost)} acknowledged events are not stored"
    if extra := stored - Counter(sent):
        yield f"{extra.total()} events are stored twice, or were never sent"
    for (cause,) in client.install.query("SELECT DISTINCT cause FROM store_failedwork"):
        yield f"Work was set aside: {cause}"


def _verdicts(client: Client) -> Iterator[str]:
    query = """SELECT case_id, details->>'verdict' FROM cases_historyentry
               WHERE kind = 'decided' AND details->>'campaign' IS NULL"""
    stored, given = Counter(client.install.query(query)), Counter(client.verdicts)
    if stored != given:
        yield f"{(given - stored).total()} verdicts are lost, and {(stored - given).total()} count twice"


def _alerts(client: Client, webhook: Webhook) -> Iterator[str]:
    query = "SELECT case_id, 'case.' || kind FROM cases_historyentry WHERE kind IN ('opened', 'reopened', 'decided')"
    due = Counter(client.install.query(query))
    told = Counter((bodies[0]["data"]["case_id"], bodies[0]["type"]) for bodies in webhook.bodies.values())
    if due != told:
        yield f"{(due - told).total()} alerts never came, and {(told - due).total()} came under a second id"
    if changed := sum(any(body != bodies[0] for body in bodies) for bodies in webhook.bodies.values()):
        yield f"{changed} alerts changed between deliveries"
