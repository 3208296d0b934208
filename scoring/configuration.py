"""A version as the engine uses it: settings, with everything that was fitted and then frozen."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from scoring.models import Models
from scoring.version import Settings

BLEND = "blend"
BLEND_PRIOR = (0.0, 0.4, 0.8, 1.2, 1.7, 2.2, 2.7, 3.7, 5.7)
"""A blend ranks a little higher than its value, since on most days some detectors have nothing to say."""


@dataclass(frozen=True)
class Reference:
    """Empty, it is provisional: each detector's built-in ranks serve until an install has its own days."""

    knots: dict[str, list[float]] = field(default_factory=dict)
    """For each detector that needs no training, and for BLEND."""
    peers: dict[str, list[list[float]]] = field(default_factory=dict)
    """For each segment, by window and metric, what its busiest settled accounts do. Newcomers are held to that."""
    habits: dict[str, list[list[float]]] = field(default_factory=dict)
    """For each segment, the lowest and the highest share of each habit among nearly all its settled accounts."""
    account_days: int = 0
    daily_accounts: float = 0.0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(**stored)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Configuration:
    settings: Settings = field(default_factory=Settings)
    reference: Reference = field(default_factory=Reference)
    models: Models = field(default_factory=Models)

    def cut_for(self, segment: str) -> float:
        settings, accounts = self.settings, self.reference.daily_accounts
        if segment in settings.segment_cuts:
            return settings.segment_cuts[segment]
        return (
            100 * (1 - min(settings.cases_a_day / accounts, 0.1)) if settings.cases_a_day and accounts else settings.cut
        )
