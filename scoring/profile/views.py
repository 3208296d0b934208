"""What a profile is told of a delta, and what it tells the detectors."""

from dataclasses import dataclass

import numpy as np

from scoring.population.layout import MOST_COMPONENTS
from scoring.profile.layout import MOST_HABITS, PACES, QUANTILES

DELTA = np.dtype(
    [
        ("profile", "i8"),
        ("key", "i8"),
        ("known", "i8"),
        ("start", "i8"),
        ("since", "i8"),
        ("until", "i8"),
        ("typical_charge", "f4"),
        ("size", "f4"),
        ("currency", "u4"),
        ("habits", "u2"),
        ("habits_if_new", "u2"),
        ("contact", "u2"),
        ("fresh", "?"),
        ("legit", "?"),
        ("ignored", "?"),
    ],
    align=True,
)

CONTEXT = np.dtype(
    [
        ("clock", "i8"),
        ("run_began", "i8"),
        ("typical_charge", "f4"),
        ("currency", "u4"),
        ("history_days", "i4"),
        ("first_days", "i4"),
        ("events", "f4"),
        ("idle_days", "f4"),
        ("daily_events", "f4"),
        ("time_share", "f4"),
        ("growth", "f4"),
        ("movement", "f4"),
        ("overlap", "f4"),
        ("surprise", "f4"),
        ("account_score", "f4"),
        ("chance", "f4"),
        ("over_mean", "f4"),
        ("oversize", "f4"),
        ("size_run", "f4"),
        ("vouched_share", "f4"),
        ("past_record", "f4"),
        ("streak", "f4"),
        ("today", "f4"),
        ("record", "f4"),
        ("record_metric", "i4"),
        ("evidence", "f4", (PACES,)),
        ("over_quantile", "f4", (len(QUANTILES),)),
        ("surprises", "f4", (MOST_COMPONENTS,)),
        ("own_shares", "f4", (MOST_COMPONENTS,)),
        ("habits", "f4", (MOST_HABITS,)),
        ("cells", "u1", (MOST_COMPONENTS,)),
        ("late", "?"),
        ("missed_hour", "?"),
        ("usual_contact", "?"),
        ("vouched", "?"),
        ("trusted", "?"),
    ],
    align=True,
)


@dataclass(frozen=True)
class Features:
    """Each delta's account just after that delta."""

    values: np.ndarray
    """By delta, window and metric, as are the baselines."""
    baselines: np.ndarray
    context: np.ndarray
