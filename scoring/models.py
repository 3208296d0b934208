"""Trained models, frozen with their features and their ranks. They are stored as plain arrays: no pickles."""

import io
import json
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from scoring.stored import check_format
from scoring.trees import Trees

FORMAT = 1


@dataclass(frozen=True)
class Model:
    features: tuple[str, ...]
    trees: Trees
    offset: float
    """Added to the trees' total."""
    knots: list[float]
    """Taken out of sample."""
    booster: bytes = b""
    """XGBoost's own form, in UBJSON."""


@dataclass(frozen=True)
class Models:
    trained: dict[str, Model] = field(default_factory=dict)
    """By detector."""
    shares: dict[str, float] = field(default_factory=dict)
    """Each detector's weight in the blend, as the labels suggest it."""
    facts: dict[str, Any] = field(default_factory=dict)
    """What it was trained on."""

    def to_bytes(self) -> bytes:
        described = {name: [model.features, model.offset, model.knots] for name, model in self.trained.items()}
        header = {"format": FORMAT, "models": described, "shares": self.shares, "facts": self.facts}
        arrays = {"header": np.array(json.dumps(header))}
        for name, model in self.trained.items():
            arrays |= {f"{name}_{part}": array for part, array in vars(model.trees).items()}
            arrays[f"{name}_booster"] = np.frombuffer(model.booster, np.uint8)
        np.savez_compressed(file := io.BytesIO(), allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = np.load(io.BytesIO(stored), allow_pickle=False)
        header = json.loads(arrays["header"].item())
        check_format("models", header["format"], FORMAT)
        trained = {}
        for name, (features, offset, knots) in header["models"].items():
            trees = Trees(*(arrays[f"{name}_{part}"] for part in ("feature", "threshold", "value")))
            trained[name] = Model(tuple(features), trees, offset, knots, arrays[f"{name}_booster"].tobytes())
        return cls(trained, header["shares"], header["facts"])
