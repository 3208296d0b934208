import json
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Self

from scoring.version import Settings


@dataclass(frozen=True)
class Choices:
    """All that a lead chooses. A version adds the ranks that were fitted to them."""

    settings: Settings = field(default_factory=Settings)
    model_id: int | None = None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        settings = {name: value for name, value in stored.items() if name != "model_id"}
        return cls(Settings.from_json(settings), stored.get("model_id"))

    @classmethod
    def of(cls, stored: Any) -> Self:
        """Of a version or a shadow."""
        return cls(Settings.from_json(stored.settings), stored.model_id)

    def to_json(self) -> dict[str, Any]:
        """With lists for tuples, so that it equals what the database gives back."""
        return json.loads(json.dumps(self.settings.to_json() | {"model_id": self.model_id}))

    @property
    def fingerprint(self) -> str:
        """A page sends it back, to say what its reader saw."""
        return sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()[:16]
