"""The vocabulary in which a stream declares its fields and metrics."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import pyarrow as pa

TIMESTAMP = pa.timestamp("us", "UTC")


@dataclass(frozen=True)
class Span:
    """From `low`, up to but without `high`."""

    low: float = -math.inf
    high: float = math.inf


Condition = Mapping[str, tuple[str | bool | int | None, ...] | Span]
"""Holds where each named field has one of the listed values, or lies in the span."""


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

    It counts events, unless it `sums` a field or counts what is `new` to one of the account's memories.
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
    lasting: float = 1.0
    """How much days in a row past its record count."""
    sums: str | None = None
    overlaps: bool = False
    """Only the part of the sum that accrued at the same time as another event's."""
    new: str | None = None
    where: Condition = field(default_factory=dict)


@dataclass(frozen=True)
class Memory:
    """The values of some fields that an account has used lately."""

    name: str
    fields: tuple[str, ...]
    size: int
    where: Condition = field(default_factory=dict)
    infrastructure: bool = False
    """A new value ends any trust in a heavy user."""
    vouches: bool = False
    """An intruder would hardly use the owner's, so an established value speaks for the rest of its event."""


@dataclass(frozen=True)
class Bin:
    words: str
    """Completes "A call ..."; {field} stands for the event's value."""
    usual: float
    """Its share of honest events, until the install has its own."""
    fraud: float
    """Its share of fraudulent events: a broad prior."""
    where: Condition = field(default_factory=dict)
    new: str | None = None
    """A memory to which the event must be unfamiliar."""
    group: int = 0


@dataclass(frozen=True)
class Component:
    """One histogram of a signature. An event falls in the last bin that fits it, if any does.

    If bins name memories, the first bin is for events that are familiar to all of them.
    """

    name: str
    label: str
    bins: tuple[Bin, ...]
    conditional: bool = False
    """It has a histogram for each `group` of the first component's bins."""

    @property
    def is_novelty(self) -> bool:
        return any(each.new for each in self.bins)


@dataclass(frozen=True)
class Link:
    """Something that accounts can share. A link has windows as an account does, and a reputation from labels."""

    name: str
    label: str
    field: str | None
    """None for the link that all events share."""
    where: Condition
    specific: bool = True
    """Narrow enough for its reputation to count against whoever uses it."""
    campaigns: bool = False
    memory: str | None = None
    """The memory that says whether an account knows this value."""
    can_be_breached: bool = False
    """Fraud may come through one that its victim has long used, so a label on a single event counts against it."""


@dataclass(frozen=True)
class Campaigns:
    """How a stream's campaigns look: they miss on many accounts and hit a few."""

    miss: Condition
    hit: Condition
    usual_misses: float
    """The most that an honest link's share of misses is taken to be, until it has a past."""
    least_misses: float
    missed: str
    """Words for what was done to the accounts, with {} for their number."""
    was_hit: str
    own_hit: str
    hits_open_cases: bool = False
    """An account that was hit is then a case of its own, and misses alone say little against it."""


@dataclass(frozen=True)
class Habit:
    """A share of an account's recent events, for patterns."""

    name: str
    label: str
    where: Condition
    new: bool = False
    """Only events whose contact is new to the account."""


WEEKDAYS = {"weekday": Span(high=5)}
TIME_HABITS = (
    Habit("night", "at night", {"hour": (23, 0, 1, 2, 3, 4, 5)}),
    Habit("business_hours", "in business hours", {**WEEKDAYS, "hour": Span(8, 18)}),
    Habit("leisure", "on weekday evenings", {**WEEKDAYS, "hour": Span(18, 23)}),
    Habit("weekend", "at weekends", {"weekday": Span(5)}),
)
CUSTOMER = Link("customer", "Customer", "customer", {}, specific=False)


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
    size: str | None
    """The field whose quantiles a signature tracks."""
    memories: tuple[Memory, ...]
    """The first is of contacts."""
    components: tuple[Component, ...]
    links: tuple[Link, ...]
    campaigns: Campaigns
    habits: tuple[Habit, ...]
    listed: tuple[str, ...]
    """The fields that lists can name."""
    repeat_weight: float
    """How much an event adds to the evidence when it brings nothing that the last ones did not."""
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

    @cached_property
    def own_event_fields(self) -> list[str]:
        return [each.name for each in self.own_fields if not each.per_record]

    @property
    def has_duration(self) -> bool:
        return "duration" in self.fields

    def unit(self, metric: Metric) -> Kind | None:
        """SECONDS, MONEY, or None for a count."""
        return self.fields[metric.sums].kind if metric.sums else None
