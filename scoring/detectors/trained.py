"""XGBoost finds what has been labelled, and an Isolation Forest finds what has not."""

import numpy as np

from scoring.configuration import Configuration
from scoring.detectors.detector import Batch, Detector
from scoring.features import features_of
from scoring.models import Model
from scoring.reference import Knots
from scoring.streams import Stream
from scoring.words import number_in_words

REASONS = 3
BLOCK = 1_040
"""So many deltas' features stay in the processor's cache. A power of two would crowd a few of its sets."""


class Trained(Detector):
    opening: str

    def is_ready(self, configuration: Configuration) -> bool:
        return self.name in configuration.models.trained

    def knots(self, stream: Stream, configuration: Configuration) -> Knots:
        return configuration.models.trained[self.name].knots

    def scaled(self, matrix: np.ndarray) -> np.ndarray:
        return matrix

    def predict(self, model: Model, matrix: np.ndarray) -> np.ndarray:
        return model.trees.total(self.scaled(matrix)) + model.offset

    def contributions(self, model: Model, matrix: np.ndarray) -> np.ndarray:
        """Each feature's part in the score of the matrix's one column."""
        return model.trees.contributions(self.scaled(matrix)[:, 0])

    def score(self, batch: Batch) -> np.ndarray:
        model = batch.configuration.models.trained[self.name]
        if unknown := set(model.features) - set(features_of(batch.stream)):
            raise ValueError(f"The {self.label} model needs features that {batch.stream.name} lack: {sorted(unknown)}.")
        scores = np.empty(len(batch.inputs))
        for first in range(0, len(scores), BLOCK):
            rows = slice(first, first + BLOCK)
            scores[rows] = self.predict(model, batch.inputs.matrix(model.features, rows))
        return scores

    def reasons(self, batch: Batch) -> list[str]:
        model, features = batch.configuration.models.trained[self.name], features_of(batch.stream)
        matrix = batch.inputs.matrix(model.features)
        parts = self.contributions(model, matrix)
        return [
            f"{self.opening}: its {features[model.features[index]].label} is {number_in_words(matrix[index, 0])} "
            f"(+{parts[index]:.1f})"
            for index in np.argsort(-parts)[:REASONS]
            if parts[index] >= 0.05
        ]


class Boosted(Trained):
    """Its score is the log odds of fraud."""

    name, label, share, opening = "xgboost", "XGBoost", 0.5, "Like confirmed fraud"


class Forest(Trained):
    """Its score is minus the mean depth at which the trees isolate an event."""

    name, label, share, opening = "forest", "Isolation Forest", 0.1, "Unlike other accounts"

    def scaled(self, matrix: np.ndarray) -> np.ndarray:
        # Only more than usual is suspicious, and ratios span orders of magnitude.
        scaled = np.maximum(matrix, np.float32(0.5))
        return np.log(scaled, out=scaled)
