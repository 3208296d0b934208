"""What an operator's accounts file adds to records."""

import pyarrow as pa
import pyarrow.compute as pc


def with_account_details(records: pa.Table, details: pa.Table) -> pa.Table:
    """A record's own customer and segment come first. An account with no segment is in that of its plan."""
    if not len(details):
        return records
    known = details.take(pc.index_in(records["account"], details["account"]))
    filled = {
        "customer": pc.coalesce(records["customer"], known["customer"]),
        "segment": pc.coalesce(records["segment"], known["segment"], known["plan"]),
    }
    return pa.table({name: filled.get(name, records[name]) for name in records.column_names})
