"""What labels tell a profile: it forgets a fraudulent period, and takes a legitimate one as normal."""

import numpy as np
import pyarrow as pa

from scoring.columns import to_array


def apply_labels(deltas: pa.Table, labels: pa.Table) -> pa.Table:
    """Marks deltas `fraud` or `legit` by `account_key`, `label`, `start` and `end`. A later label overrules."""
    account, start = to_array(deltas["account_key"]), to_array(deltas["start"])
    order = np.argsort(account, kind="stable")
    ordered = account[order]
    fraud, legit = np.zeros(len(deltas), bool), np.zeros(len(deltas), bool)
    for key, label, since, until in zip(
        *(to_array(labels[name]) for name in ("account_key", "label", "start", "end")), strict=True
    ):
        rows = order[np.searchsorted(ordered, key) : np.searchsorted(ordered, key, "right")]
        rows = rows[(start[rows] >= since) & (start[rows] <= until)]
        fraud[rows], legit[rows] = label == "fraud", label == "legit"
    return deltas.drop_columns("legit").append_column("legit", pa.array(legit)).append_column("fraud", pa.array(fraud))
