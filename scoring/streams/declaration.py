"""The vocabulary in which a stream declares its fields and metrics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import pyarrow as pa

TIMESTAMP = pa.timestamp("us", "UTC")

Condition = Mapping[str, tuple[str | bool | None, ...]]
"""Holds where each named field has one of the listed values."""


class Kind(Enum):
    TEXT = "text"
    CHOICE = "choice"
    TIME = "time"
    SECONDS = "seconds"
    MONEY = "money"
    FLAG = "flag"

    @property
    def arrow_type(self) -> pa.DataType:
        types = {"time": TIMESTAMP, "seconds": pa.float64(), "money": pa.float64(), "flag": pa.bool_()}
        return types.get(self.value, pa.string())


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind = Kind.TEXT
    choices: tuple[str, ...] = ()
    derived: bool = False
    """Filled in by enrichment, so no column maps to it."""
    identifies: bool = False
    """Part of what tells two records apart when they have no id."""
    follows: str | None = None
    """When records merge, this field comes from the same record as the one named."""
    per_record: bool = False
    """Says how records merge, so events do not have it."""


@dataclass(frozen=True)
class Metric:
    """Something an account uses, added up over each window.

    It counts events, unless it `sums` a field or counts the values of a field that are `new` to the account.
    """

    name: str
    label: str
    phrase: str
    """How a reason begins, with {} for the amount."""
    floors: tuple[float, float, float]
    """The least baseline for an hour, a day and a week. For money, in typical charges of the segment."""
    weight: float = 1.0
    newcomer_share: float = 0.0
    """The part of the weight that applies with no history. Sheer volume says nothing about a stranger."""
    sums: str | None = None
    new: str | None = None
    memory: int = 0
    """How many recent values of `new` a profile remembers."""
    where: Condition = field(default_factory=dict)


COMMON_FIELDS = (
    Field("id"),
    Field("account"),
    Field("time", Kind.TIME, identifies=True),
    Field("updated", Kind.TIME),
    Field("customer"),
    Field("segment"),
)

EXTRA = Field("extra", derived=True)
"""A JSON object of the source's other columns."""


@dataclass(frozen=True, eq=False)
class Stream:
    name: str
    noun: str
    own_fields: tuple[Field, ...]
    metrics: tuple[Metric, ...]
    contact: str
    """The field that names the other party: the nodes of a case's graph."""
    money: str | None = None
    prefers: tuple[Condition, ...] = ()
    """Which of an event's records describes it: the first condition matters most, and then the latest wins."""

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {each.name: each for each in (*COMMON_FIELDS, *self.own_fields, EXTRA)}

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema((name, each.kind.arrow_type) for name, each in self.fields.items())

    @cached_property
    def event_fields(self) -> list[str]:
        return [name for name, each in self.fields.items() if not each.per_record]

    @property
    def has_duration(self) -> bool:
        return "duration" in self.fields

    def unit(self, metric: Metric) -> Kind | None:
        """SECONDS, MONEY, or None for a count."""
        return self.fields[metric.sums].kind if metric.sums else None
