"""A large, lasting change in any one metric, even where each event looks like the account's own."""

import numpy as np

from scoring.detectors.detector import Batch, Detector
from scoring.profile.layout import unpack_currency
from scoring.profile.shift import ORDINARY_DOUBLINGS
from scoring.words import amount_in_words

SIZE_RUN_WEIGHT = 0.8


class Shift(Detector):
    name, label, share = "shift", "Lasting change", 0.15
    priors = dict.fromkeys(("calls", "logins", "payments"), (0.0, 0.1, 0.4, 1.2, 2.2, 3.4, 4.8, 7.5, 14.0))

    def score(self, batch: Batch) -> np.ndarray:
        return np.maximum(*_parts(batch))

    def reasons(self, batch: Batch) -> list[str]:
        stream, context, (daily, sizes) = batch.stream, batch.inputs.context[0], _parts(batch)
        if sizes[0] > max(daily[0], 2):
            usual = f"{np.exp(context['over_quantile'][0]):,.0f} times its median"
            return [f"A run of {stream.name} far over its usual {stream.size}; the latest is {usual}"]
        if context["past_record"] <= ORDINARY_DOUBLINGS:
            return []
        metric = batch.stream.metrics[context["record_metric"]]
        unit, currency = batch.stream.unit(metric), unpack_currency(context["currency"])
        today, record = (amount_in_words(context[name], unit and unit.value, currency) for name in ("today", "record"))
        usually = f"its record is {record}" if context["record"] else "it had none before"
        lasting = ", and it has been past that for days" if context["streak"] >= 1 else ""
        return [f"{metric.phrase.format(today)} today; {usually}{lasting}"]


def _parts(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    context = batch.inputs.context
    today = context["past_record"].astype(float)
    daily = today + context["streak"] * np.clip(2 * (today - ORDINARY_DOUBLINGS), 0, 1)
    return daily, SIZE_RUN_WEIGHT * context["size_run"].astype(float)
