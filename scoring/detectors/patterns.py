"""Rules: those that a lead wrote, and those that were mined from labels and adopted."""

import numpy as np

from scoring.configuration import Configuration
from scoring.detectors.detector import Batch, Detector


class Patterns(Detector):
    name, label, share = "patterns", "Rules", 0.15
    priors = dict.fromkeys(("calls", "logins", "payments"), (0.0, 0.1, 0.2, 0.3, 0.45, 0.65, 1.0, 2.0, 5.0))

    def is_ready(self, configuration: Configuration) -> bool:
        return bool(configuration.settings.rules)

    def score(self, batch: Batch) -> np.ndarray:
        rules = batch.configuration.settings.rules
        return sum((rule.weight * rule.holds(batch.inputs) for rule in rules), np.zeros(len(batch.inputs)))

    def reasons(self, batch: Batch) -> list[str]:
        rules = sorted(batch.configuration.settings.rules, key=lambda rule: (-rule.opens_case, -rule.weight))
        return [f"Rule “{rule.name}”: {rule.in_words(batch.stream)}" for rule in rules if rule.holds(batch.inputs)[0]]


def demands_case(batch: Batch) -> np.ndarray:
    rules = (rule for rule in batch.configuration.settings.rules if rule.opens_case)
    return np.any([np.zeros(len(batch.inputs), bool), *(rule.holds(batch.inputs) for rule in rules)], axis=0)
