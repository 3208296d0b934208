"""A labels file's rows, tied to the events and accounts that they name."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import DAY, FOREVER, NEVER
from scoring.columns import to_array, to_times, with_columns
from scoring.labelling import LABELS
from scoring.reconcile import account_keys
from scoring.streams import Stream

USUAL_DELAY = 7 * DAY


def with_events(labels: pa.Table, events: pa.Table) -> pa.Table:
    """Gives a label that names an event its `account`, `start` and `end`, which stay null if there is no such event.

    An id is looked for in the label's account if it names one. If not, it stands for every event that has the id.
    """
    labels = with_columns(labels, place=np.arange(len(labels)))
    named = labels.filter(labels["id"].is_valid()).select(["place", "id", "account"])
    known = pa.table({"id": events["id"], "owner": events["account"], "time": events["time"]})
    found = named.join(known, "id", join_type="inner")
    found = found.filter(pc.equal(found["account"], found["owner"]).fill_null(True))
    matched = with_columns(labels.take(found["place"]), account=found["owner"], start=found["time"], end=found["time"])
    others = labels.filter(~np.isin(np.arange(len(labels)), to_array(found["place"])))
    return pa.concat_tables([matched, others]).sort_by([("place", "ascending"), ("start", "ascending")])


def resolve_labels(
    stream: Stream, labels: pa.Table | None, events: pa.Table, train_until: int | None
) -> tuple[pa.Table, int]:
    """For a backtest. Also gives the count of labels whose id is no event's.

    Without `known_at`, a label that ends before `train_until` became known a week later, and by then at the latest.
    Any other never does: it only judges the result.
    """
    if labels is None:
        return LABELS.empty_table(), 0
    tied = with_events(labels, events)
    tied = tied.filter(pc.field("account").is_valid() & pc.field("start").is_valid() & pc.field("end").is_valid())
    end, limit = to_array(tied["end"]), NEVER if train_until is None else train_until
    assumed = np.where(end < limit, np.minimum(end + USUAL_DELAY, limit - 1), FOREVER)
    namespace = events["namespace"][0].as_py() if len(events) else ""
    resolved = with_columns(
        tied,
        account_key=account_keys(stream, namespace, tied["account"]),
        known_at=pc.coalesce(tied["known_at"], to_times(assumed)),
    )
    return resolved.select([*LABELS.names, "account"]), len(labels) - len(tied["place"].unique())
