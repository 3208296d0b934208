"""The operator's accounts file: each account's plan, customer, segment, time zone and opening date."""

import json

import pyarrow as pa
from django.db import transaction

from fraudui.audit.actions import audit
from fraudui.ingest.models import AccountDetail
from fraudui.store import bulk
from fraudui.users.models import User
from scoring import read
from scoring.reading import RawTable, Reading
from scoring.streams import TIMESTAMP

TEXTS = ("account", "plan", "customer", "segment", "timezone")
DETAILS = pa.schema([*((name, pa.string()) for name in TEXTS), ("opened", TIMESTAMP)])


@transaction.atomic
def store_accounts(files: list[RawTable], reading: Reading, user: User | None, replace_all: bool = False) -> int:
    """Adds the listed accounts or replaces their details, and returns how many. They hold for records from now on."""
    tables = [read.read_accounts(raw, reading).cast(DETAILS) for raw in files]
    if replace_all:
        bulk.execute("DELETE FROM ingest_accountdetail WHERE namespace = %s", [reading.namespace])
    for details in tables:
        bulk.upsert(AccountDetail._meta.db_table, details, ["account", "namespace"], namespace=reading.namespace)
    count = sum(map(len, tables))
    audit(user, "accounts.loaded", files[0].name, accounts=count, namespace=reading.namespace, replaced=replace_all)
    return count


def details_of(namespace: str, accounts: pa.Array) -> pa.Table:
    """A row for the account's own namespace comes before one for all of them."""
    # As JSON, since an array of a thousand texts takes longer to write and to plan than to look up.
    return bulk.fetch_table(
        f"""SELECT DISTINCT ON (account) {bulk.column_list(DETAILS.names)} FROM ingest_accountdetail
            WHERE account = ANY(ARRAY(SELECT json_array_elements_text(%s::json))) AND namespace IN ('', %s)
            ORDER BY account, namespace DESC""",
        [json.dumps(accounts.to_pylist(), ensure_ascii=False), namespace],
        DETAILS,
    )
