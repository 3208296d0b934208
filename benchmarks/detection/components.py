"""Which signature components earn their bytes: those that are best for many accounts and good for most."""

import numpy as np
import pandas as pd

from scoring.columns import to_array
from scoring.history import History
from scoring.population.layout import GROUPS, MOST_BINS, NO_CELL
from scoring.profile.layout import SIGNATURE_BYTES
from scoring.profile.shift import LEARNING_DAYS

FEWEST_EVENTS = 30


def components(history: History) -> pd.DataFrame:
    """An account's gain is how much better its own histogram predicts its next event than everyone's does."""
    contexts = np.concatenate(
        [inputs.context[["cells", "own_shares", "history_days"]] for _, inputs in history.batches()]
    )
    gains = {}
    for index, component in enumerate(history.stream.components):
        rows = np.flatnonzero((contexts["cells"][:, index] != NO_CELL) & (contexts["history_days"] >= LEARNING_DAYS))
        cells = contexts["cells"][rows, index]
        counts = np.bincount(cells, minlength=NO_CELL).reshape(GROUPS, MOST_BINS)
        everyones = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).ravel()[cells]
        by_account = pd.Series(np.log(contexts["own_shares"][rows, index] / everyones)).groupby(
            to_array(history.deltas["account_key"])[rows]
        )
        gains[component.label] = by_account.mean()[by_account.size() >= FEWEST_EVENTS]
    table = pd.DataFrame(gains).dropna(how="all")
    chosen = pd.DataFrame(
        {
            "bytes": [len(each.bins) * (GROUPS if each.conditional else 1) for each in history.stream.components],
            "best for": table.idxmax(axis=1).value_counts(normalize=True).reindex(table.columns, fill_value=0),
            "good for": (table > 0).mean(),
        },
        table.columns,
    ).sort_values(["best for", "good for"], ascending=False)
    return chosen.assign(fits=chosen["bytes"].cumsum() <= SIGNATURE_BYTES)
