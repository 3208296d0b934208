"""What is kept of each scored delta to judge a configuration by."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from scoring.columns import to_array, to_matrix
from scoring.detectors import DETECTORS
from scoring.engine import Scored, detect
from scoring.profile.tables import metric_table


def outcomes_of(scored: Scored) -> pa.Table:
    """`score` and each detector's column are rarities, and -1 for a detector that was not in use."""
    stream, deltas = scored.stream, scored.deltas
    usage = to_matrix(deltas["usage"], np.float32, len(stream.metrics))
    absent = np.full(len(deltas), -1.0)
    return pa.table(
        {
            **{name: deltas[name] for name in ("account_key", "start", "until", "known", "currency")},
            "money": usage[:, metric_table(stream)["is_money"]].sum(axis=1),
            "score": scored.score,
            "cut": scored.cut,
            "queued": scored.queued,
            "campaign": scored.campaign,
            "hit": scored.hit,
            "suppressed": _suppressed(scored),
            **{name: scored.rarities.get(name, absent) for name in DETECTORS},
        }
    )


def in_queue(outcomes: pa.Table) -> np.ndarray:
    """What opens or raises a case on its account, or gets the account listed as hit in a campaign's."""
    return to_array(outcomes["queued"]) | (to_array(outcomes["hit"]) & (to_array(outcomes["campaign"]) != 0))


def _suppressed(scored: Scored) -> np.ndarray:
    """Kept out of the queue by an allow list, or by trust in a heavy user."""
    inputs, configuration = scored.batch.inputs, scored.batch.configuration
    suppressed = to_array(inputs.deltas["ignored"])
    rows = np.flatnonzero(inputs.context["trusted"] & ~scored.queued & (scored.scores["ratios"] > 0))
    if len(rows):
        untrusting = replace(configuration, settings=replace(configuration.settings, attenuation=0))
        suppressed[rows] |= detect(inputs.take(rows), untrusting).queued
    return suppressed
