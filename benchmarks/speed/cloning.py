"""Grows a copy of the base inside PostgreSQL, many times faster than importing would."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from math import ceil

import numpy as np
import pyarrow as pa

from benchmarks.speed.installation import Installation
from fraudui.store import bulk
from scoring.reconcile import account_keys
from scoring.simulate.text import glue
from scoring.streams import STREAMS

METHOD = (
    "Preloads are the base, cloned inside PostgreSQL under new account names, keys and numbers: events in time order, "
    "profiles, account-day peaks, and cases with their evidence, history and labels. Closed cases are repeated until "
    "there is a case for every 200 events, and spread over 90 days. Clones share the base's raw rows and link counts, "
    "and event indexes are built afresh. Then comes VACUUM ANALYZE."
)
EVENTS_A_CASE = 200
NUMBER_STEP = 197
"""Each clone adds this much more to the last four digits of a number."""
OF_ACCOUNTS = ("store_event", "store_profile", "store_peak", "cases_customeraccount")
OF_CASES = ("cases_evidence", "cases_contact", "cases_historyentry", "labels_label")
PLACES = {
    "store_event": "ORDER BY time",
    "cases_contact": "PARTITION BY case_id ORDER BY events DESC",
    **dict.fromkeys(("cases_evidence", "cases_historyentry"), "PARTITION BY case_id ORDER BY id"),
}
CONTACTS_OF_A_REPEAT = 20


def _number(column: str) -> str:
    return f"""CASE WHEN starts_with({column}, '+') THEN left({column}, -4)
        || lpad(((right({column}, 4)::int + clone * {NUMBER_STEP}) % 10000)::text, 4, '0') ELSE {column} END"""


def _earlier(*columns: str) -> dict[str, str]:
    return {column: f"old.{column} - age" for column in columns}


# For each table, the columns that a clone changes. An id of "" comes from the table's sequence.
RENAMED = {"account_key": "new_key", "account": "new_name", "customer": "nullif(old.customer, '') || '-' || clone"}
CHANGED = {
    "store_event": {"key": "hashint8extended(key, clone)", "id": "id || '-' || clone", "number": _number("number")},
    "cases_customeraccount": {"customer_key": "hashint8extended(customer_key, clone)"},
    "cases_case": {
        "id": "new_id",
        "customer": f"coalesce({RENAMED['customer']}, '')",
        **_earlier("created", "due", "decided"),
    },
    "cases_evidence": {"id": "", "case_id": "new_id"},
    "cases_contact": {"case_id": "new_id", "value": _number("value")},
    "cases_historyentry": {"id": "", "case_id": "new_id", "change": "NULL::uuid", **_earlier("time")},
    "labels_label": {"id": "", "case_id": "new_id", **_earlier("known_at")},
}


def set_originals_aside(base: Installation) -> None:
    """So that whatever the parts add to a preload, only the base is cloned."""
    base.sql("CREATE SCHEMA original; CREATE TABLE original.clones AS SELECT 1 AS made")
    for table in ("cases_case", *OF_ACCOUNTS, *OF_CASES):
        place = f"row_number() OVER ({PLACES.get(table, 'ORDER BY 1')}) AS place"
        base.sql(f"CREATE TABLE original.{table} AS SELECT *, {place} FROM {table} ORDER BY place")
    base.sql("VACUUM ANALYZE")


def clones_in(installation: Installation) -> int:
    """The base itself is clone 0."""
    return installation.value("SELECT made FROM original.clones")


def name_in_clone(accounts: pa.Array, clone: np.ndarray) -> pa.Array:
    return glue(accounts, "-", clone)


def grow(installation: Installation, events: int) -> None:
    each = installation.value("SELECT count(*) FROM original.store_event")
    clones = range(clones_in(installation), round(events / each))
    if not clones:
        return
    _name_accounts(installation, clones)
    _number_cases(installation, ceil(each / EVENTS_A_CASE))
    with _without_event_indexes(installation):
        _side_by_side(partial(_clone_of_accounts, installation), OF_ACCOUNTS)
    _clone(installation, "cases_case", "JOIN original.case_names ON old_id = old.id")
    for table in OF_CASES:
        few = f"WHERE repeat = 1 OR place <= {CONTACTS_OF_A_REPEAT}" if table == "cases_contact" else ""
        _clone(installation, table, f"JOIN original.case_names ON old_id = old.case_id {few} ORDER BY new_id, place")
    installation.sql(
        f"""UPDATE original.clones SET made = {clones.stop};
            UPDATE store_sequencer SET events = events + {each * len(clones)} WHERE stream = 'calls';
            SELECT setval(pg_get_serial_sequence('cases_case', 'id'), max(id)) FROM cases_case"""
    )
    installation.sql("VACUUM ANALYZE")
    installation.sql("CHECKPOINT")


def _name_accounts(installation: Installation, clones: range) -> None:
    """With the product's own keys, so that search finds a clone and new records reach its profile."""
    keys, names = zip(*installation.sql("SELECT DISTINCT account_key, account FROM original.store_event"), strict=True)
    account, clone = np.repeat(np.arange(len(keys)), len(clones)), np.tile(clones, len(keys))
    new_names = name_in_clone(pa.array(names).take(account), clone)
    columns = {"old_key": np.array(keys)[account], "clone": clone, "new_name": new_names}
    installation.sql(
        """DROP TABLE IF EXISTS original.names;
           CREATE UNLOGGED TABLE original.names (old_key bigint, clone bigint, new_name text, new_key bigint)"""
    )
    with installation.in_process():
        bulk.insert("original.names", pa.table(columns | {"new_key": account_keys(STREAMS["calls"], "", new_names)}))
    installation.sql("CREATE INDEX ON original.names (old_key); ANALYZE original.names")


def _number_cases(installation: Installation, wanted: int) -> None:
    closed, others = installation.sql(
        """SELECT count(*) FILTER (WHERE state = 'closed'), count(*) FILTER (WHERE state <> 'closed')
           FROM original.cases_case WHERE link = ''"""
    )[0]
    repeats = max(ceil((wanted - others) / max(closed, 1)), 1)
    installation.sql(
        f"""DROP TABLE IF EXISTS original.case_names;
            CREATE UNLOGGED TABLE original.case_names AS
            SELECT *, (SELECT max(id) FROM cases_case) + row_number() OVER (ORDER BY age DESC) AS new_id FROM (
                SELECT id AS old_id, clone, repeat, new_key, new_name, random() * CASE state
                    WHEN 'closed' THEN interval '90 days' ELSE interval '2 days' END AS age
                FROM original.cases_case JOIN original.names ON old_key = account_key,
                     generate_series(1, CASE state WHEN 'closed' THEN {repeats} ELSE 1 END) AS repeat) AS copies;
            ANALYZE original.case_names"""
    )


def _clone_of_accounts(installation: Installation, table: str) -> None:
    # OFFSET keeps the planner from reordering the join. An account's events end up scattered, as live ones are.
    _clone(installation, table, ", LATERAL (SELECT * FROM original.names WHERE old_key = account_key OFFSET 0) AS new")


def _clone(installation: Installation, table: str, joined: str) -> None:
    names = installation.sql(
        """SELECT column_name FROM information_schema.columns
           WHERE table_schema = 'public' AND table_name = %s AND is_generated = 'NEVER'""",
        [table],
    )
    changed = RENAMED | CHANGED.get(table, {})
    values = {name: value for (name,) in names if (value := changed.get(name, f'old."{name}"'))}
    installation.sql(
        f"""INSERT INTO {table} ({bulk.column_list(list(values))})
            SELECT {", ".join(values.values())} FROM original.{table} AS old {joined}"""
    )


@contextmanager
def _without_event_indexes(installation: Installation) -> Iterator[None]:
    indexes = installation.sql(
        "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename = 'store_event'"
    )
    installation.sql(f"DROP INDEX {', '.join(name for name, _ in indexes)}")
    yield
    _side_by_side(installation.sql, [definition.replace(" ON ONLY ", " ON ") for _, definition in indexes])


def _side_by_side(work: Callable[[str], object], each: Iterable[str]) -> None:
    with ThreadPoolExecutor(2) as sessions:
        list(sessions.map(work, each))
