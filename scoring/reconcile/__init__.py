"""Many records, in any order, become one event each."""

from scoring.reconcile.fold import DUPLICATE, MERGED, NEW, PART, REACH
from scoring.reconcile.identity import ROW_BITS, account_keys, identify, in_known_order
from scoring.reconcile.listing import events_of
from scoring.reconcile.merge import Reconciled, event_schema, reconcile

__all__ = [
    "DUPLICATE",
    "MERGED",
    "NEW",
    "PART",
    "REACH",
    "ROW_BITS",
    "Reconciled",
    "account_keys",
    "event_schema",
    "events_of",
    "identify",
    "in_known_order",
    "reconcile",
]
