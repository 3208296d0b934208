"""A large, lasting change in any one metric, even where each event looks like the account's own."""

import numpy as np

from scoring.detectors.detector import Batch, Detector
from scoring.profile.layout import unpack_currency
from scoring.profile.shift import ORDINARY_DOUBLINGS
from scoring.words import amount_in_words


class Shift(Detector):
    name, label, share = "shift", "Lasting change", 0.15
    priors = dict.fromkeys(("calls", "logins", "payments"), (0.0, 0.1, 0.4, 1.2, 2.2, 3.4, 4.8, 7.5, 14.0))

    def score(self, batch: Batch) -> np.ndarray:
        context = batch.inputs.context
        today = context["past_record"].astype(float)
        return today + context["streak"] * np.clip(2 * (today - ORDINARY_DOUBLINGS), 0, 1)

    def reasons(self, batch: Batch) -> list[str]:
        context = batch.inputs.context[0]
        if context["past_record"] <= ORDINARY_DOUBLINGS:
            return []
        metric = batch.stream.metrics[context["record_metric"]]
        unit, currency = batch.stream.unit(metric), unpack_currency(context["currency"])
        today, record = (amount_in_words(context[name], unit and unit.value, currency) for name in ("today", "record"))
        usually = f"its record is {record}" if context["record"] else "it had none before"
        lasting = ", and it has been past that for days" if context["streak"] >= 1 else ""
        return [f"{metric.phrase.format(today)} today; {usually}{lasting}"]
