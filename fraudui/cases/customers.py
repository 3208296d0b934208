"""Which accounts a customer has. Events have no index on their customer, so it is noted as they are scored."""

import numpy as np
import pyarrow as pa

from fraudui.store import bulk
from scoring.columns import to_array
from scoring.hashing import hash_column


def note_customers(stream: str, deltas: pa.Table) -> None:
    """Writes only what is new or has changed. Otherwise it costs one look-up an account."""
    if deltas["customer"].null_count == len(deltas):
        return
    named = np.flatnonzero(to_array(deltas["customer"].is_valid()))[::-1]
    keys, latest = np.unique(to_array(deltas["account_key"])[named], return_index=True)
    accounts = deltas.select(["account_key", "namespace", "account", "customer"]).take(named[latest])
    customer_keys = hash_column(accounts["customer"])
    ((changed,),) = bulk.fetch(
        """SELECT array_agg(place - 1) FROM unnest(%s, %s) WITH ORDINALITY AS given(account_key, customer_key, place)
           WHERE customer_key IS DISTINCT FROM
                 (SELECT customer_key FROM cases_customeraccount WHERE account_key = given.account_key)""",
        [keys, customer_keys],
    )
    if changed:
        rows = accounts.append_column("customer_key", pa.array(customer_keys)).take(changed)
        bulk.upsert("cases_customeraccount", rows, ["account_key"], stream=stream)
