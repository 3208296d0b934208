"""Events as rows of text, with the columns that their stream declares."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fraudui.cases.activity.events import Place
from fraudui.cases.activity.scope import Scope
from fraudui.store.models import Event
from fraudui.store.queries import shown_status, stream_clock
from scoring.streams import Field, Kind
from scoring.words import money_in_words

HEADINGS = {"id": "ID", "ip": "Address", "asn": "Network", "number_type": "Type", "duration": "Talk time"}
FLAG_WORDS = {"international": "abroad", "dear": "high-cost"}
# The first two are shown with the money. A user agent is long, and its browser and system have columns.
NO_COLUMN = {"currency", "estimated", "user_agent"}
NOT_PRINTED = {"number_type", "origin", "browser", "system", "asn"}


@dataclass(frozen=True)
class Cell:
    text: str
    numeric: bool


@dataclass(frozen=True)
class Row:
    place: Place
    suspicious: bool
    cells: list[Cell]
    flags: list[str]


@dataclass(frozen=True)
class Table:
    headings: list[Cell]
    rows: list[Row]


def event_table(scope: Scope, events: list[Event], printed: bool = False) -> Table:
    """On paper, the other party to a dispute needs each event's id more than what was derived from it."""
    stream, periods = scope.stream, scope.periods
    clock = stream_clock(stream.name)
    filled = [
        field
        for field in stream.own_fields
        if field.name not in NO_COLUMN and any(getattr(event, field.name, None) is not None for event in events)
    ]
    flags = [field.name for field in filled if field.kind is Kind.FLAG]
    columns = [field for field in filled if field.kind is not Kind.FLAG]
    columns.sort(key=lambda field: (field.name != stream.contact, field.name != "country", _is_numeric(field)))
    if printed:
        columns = [field for field in columns if field.name not in NOT_PRINTED]
        columns += [stream.fields["id"]] if any(event.id for event in events) else []
    if scope.campaign:
        columns.insert(0, stream.fields["account"])
    rows = [
        Row(
            Place.of(event),
            suspicious=any(start <= event.time <= end for start, end in periods),
            cells=[Cell(_text(event, field, clock), _is_numeric(field)) for field in columns],
            flags=[FLAG_WORDS.get(name, name) for name in flags if getattr(event, name)],
        )
        for event in events
    ]
    return Table([Cell(_heading(field), _is_numeric(field)) for field in columns], rows)


def _heading(field: Field) -> str:
    return HEADINGS.get(field.name) or field.name.replace("_", " ").capitalize()


def _is_numeric(field: Field) -> bool:
    return field.kind in (Kind.MONEY, Kind.SECONDS)


def _text(event: Event, field: Field, clock: datetime | None) -> str:
    value: Any = shown_status(event, clock) if field.name == "status" else getattr(event, field.name)
    if value is None:
        return ""
    if field.kind is Kind.MONEY:
        return ("est. " if event.estimated else "") + money_in_words(value, event.currency)
    if field.kind is Kind.SECONDS:
        minutes, seconds = divmod(round(value), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).replace("_", " ") if field.name == "number_type" else str(value)
