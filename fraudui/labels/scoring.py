"""Labels as the engine takes them."""

import numpy as np
import pyarrow as pa

from fraudui.store import bulk
from scoring.labelling import LABELS


def labels_at(stream: str, position: int, accounts: np.ndarray | None = None) -> pa.Table:
    """Those that stood at a position of the stream's log, in the order in which they entered it."""
    return bulk.fetch_table(
        f"""SELECT {bulk.column_list(LABELS.names)} FROM labels_label
            WHERE stream = %(stream)s AND position <= %(now)s AND coalesce(retracted_position > %(now)s, true)
            {"" if accounts is None else "AND account_key = ANY(%(accounts)s)"} ORDER BY position, id""",
        {"stream": stream, "now": position, "accounts": accounts},
        LABELS,
    )
