"""Reconciled events as a person would list them."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.expiry import EXPIRED, EXPIRY
from scoring.reconcile.identity import identify
from scoring.reconcile.merge import reconcile
from scoring.streams import Stream


def events_of(stream: Stream, *files: pa.Table) -> pa.Table:
    """The events of one or more files' parsed records, oldest first."""
    events = reconcile(stream, pa.concat_tables(identify(stream, records) for records in files)).events
    if len(events):
        silent = pc.less(events["known"], pc.max(events["known"]).as_py() - EXPIRY)
        status = pc.if_else(pc.and_(silent, pc.equal(events["status"], "active")), EXPIRED, events["status"])
        events = events.set_column(events.schema.get_field_index("status"), "status", status)
    order = [(name, "ascending") for name in ("time", "account", "id", "key")]
    return events.sort_by(order).select(stream.event_fields)
