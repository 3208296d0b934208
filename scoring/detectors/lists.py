"""Hits on high-risk lists. A wide entry, such as a whole country, counts only where it is strange for the account."""

import numpy as np

from scoring.columns import to_array
from scoring.detectors.detector import Batch, Detector
from scoring.profile.shift import LEARNING_DAYS

NARROW = 20.0


class Listed(Detector):
    name, label, share = "lists", "Lists", 0.1
    priors = dict.fromkeys(("calls", "logins", "payments"), (0.0, 0.5, 1.0, 2.0, 3.0, 4.5, 6.0, 9.0, 18.0))

    def score(self, batch: Batch) -> np.ndarray:
        deltas, context = batch.inputs.deltas, batch.inputs.context
        wide = np.clip(context["surprise"].astype(float), 0, NARROW) * ~context["usual_contact"]
        # It takes a fortnight to see a weekly habit.
        wide *= np.minimum(context["history_days"] / LEARNING_DAYS, 1) ** 2
        counts = to_array(deltas["listed"].is_valid()) & ~batch.inputs.crowd["miss"]
        return counts * np.where(to_array(deltas["narrowly"]), NARROW, wide)

    def reasons(self, batch: Batch) -> list[str]:
        entry = batch.inputs.event(0)["listed"]
        return [f"Matches {entry} on the high-risk list"] if entry else []
