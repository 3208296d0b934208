"""Labels as the engine takes them."""

import numpy as np
import pyarrow as pa

from fraudui.store import bulk
from scoring.labelling import LABELS

STOOD = "label.position <= %(now)s AND coalesce(label.retracted_position > %(now)s, true)"
"""SQL for a `label` that stood at the position `now` of its stream's log."""


def labels_at(stream: str, position: int, accounts: np.ndarray | None = None) -> pa.Table:
    """Those that stood at a position of the stream's log, in the order in which they entered it.

    `known_at` is in event time. A verdict given today on last year's file was known to every record imported after it.
    """
    return bulk.fetch_table(
        f"""SELECT account_key, label, start, "end", least(known_at, entry.clock), label.kind
            FROM labels_label label LEFT JOIN store_logentry entry USING (stream, position)
            WHERE stream = %(stream)s AND {STOOD}
            {"" if accounts is None else "AND account_key = ANY(%(accounts)s)"} ORDER BY position, label.id""",
        {"stream": stream, "now": position, "accounts": accounts},
        LABELS,
    )
