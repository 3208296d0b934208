"""Sources, imports and settings in words, for pages and commands alike."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.template.defaultfilters import date
from django.utils import timezone

from fraudui.ingest.models import Source
from fraudui.store.models import Import

if TYPE_CHECKING:
    from scoring.formats import Format

SETTINGS = {
    "stream": "Stream",
    "format": "Format",
    "mapping": "Columns",
    "timezone": "Time zone",
    "region": "Dialling plan",
    "outside_prefix": "Outside-line prefix",
    "trunks": "Trunks",
    "currency": "Currency",
    "date_order": "Date order",
    "decimal": "Decimal mark",
    "namespace": "Namespace",
    "encoding": "Encoding",
}
COUNTS = {
    "rows": "Rows",
    "events": "New events",
    "merged": "Merged",
    "duplicates": "Duplicate",
    "late": "Late",
    "skipped": "Skipped",
    "rejected": "Set aside",
}
MEANINGS = {
    "rows": "in the file",
    "events": "not seen before",
    "merged": "added to a known event",
    "duplicates": "known already",
    "late": "counted where they belong",
    "skipped": "sound, but no event",
    "rejected": "could not be used",
}


def moment(time: datetime) -> str:
    return date(timezone.localtime(time), "j M Y, H:i T")


def describe_reading(reading: Mapping[str, Any]) -> dict[str, str]:
    """Only what is set."""
    pairs = [f"{field}={column}" for field, column in reading.get("mapping", {}).items()]
    values = {**reading, "mapping": ", ".join(pairs), "trunks": ", ".join(reading.get("trunks", ()))}
    return {label: values[name] for name, label in SETTINGS.items() if values.get(name)}


def stream_of(source: Source) -> str | None:
    return source.reading.get("stream") or next((each.stream.name for each in _formats_of(source)), None)


def calls_in_progress(source: Source) -> str:
    feeds, formats = source.feeds.all(), _formats_of(source)
    if any(feed.sees_calls_in_progress for feed in feeds) or any(each.sees_calls_in_progress for each in formats):
        return "Seen"
    if stream_of(source) not in (None, "calls"):
        return "Does not apply"
    return "Not seen" if feeds or formats else "Not known yet"


def _formats_of(source: Source) -> "list[Format]":
    # Imported late: the warnings use this module, and most pages that show them need no readers.
    from scoring.formats import FORMATS

    names = [source.reading.get("format"), *(feed.format for feed in source.feeds.all())]
    return [FORMATS[name] for name in names if name in FORMATS]


def describe_source(source: Source) -> dict[str, str]:
    last = max((feed.received for feed in source.feeds.all()), default=None)
    silence = {None: "by its own rhythm", 0: "never"}.get(source.quiet_hours, f"after {source.quiet_hours} h")
    facts = {
        "Source": source.name,
        **describe_reading({**source.reading, "encoding": source.encoding}),
        "Dropped columns": ", ".join(source.drop),
        "Masked columns": ", ".join(source.mask),
        "Rate deck": "yes" if source.rates else "",
        "Token": "yes" if source.token_digest else "none",
        "Warns of silence": silence,
        "Calls in progress": calls_in_progress(source).lower(),
        "Last delivery": moment(last) if last else "none yet",
    }
    return {label: value for label, value in facts.items() if value}


def gaps_of(origin: Import) -> list[tuple[datetime, datetime]]:
    return [(datetime.fromisoformat(start), datetime.fromisoformat(end)) for start, end in origin.gaps]


def describe_import(origin: Import) -> dict[str, str]:
    span = f"{moment(origin.earliest)} to {moment(origin.latest)}" if origin.earliest and origin.latest else "none"
    return {
        "Import": f"{origin.pk}, {origin.name}",
        "State": origin.state,
        "Received": f"{moment(origin.received)} by {origin.channel}",
        **describe_reading(origin.reading | {"stream": origin.stream, "format": origin.format}),
        **{label: f"{getattr(origin, name):,}" for name, label in COUNTS.items()},
        "Span": span,
        "Gaps": "; ".join(f"{moment(start)} to {moment(end)}" for start, end in gaps_of(origin)) or "none",
        "Warnings": " ".join(origin.warnings) or "none",
    }


def for_a_page(message: str) -> str:
    """The readers name a command's options as the way out. On a page, those are fields."""
    message = re.sub(r"--map (\w+)=COLUMN", r"the choice for “\1”", message).replace("” the choice for “", "” and “")
    labels = {name.replace("_", "-"): label for name, label in SETTINGS.items()} | {"map": SETTINGS["mapping"]}
    message = re.sub(r"(--stream) \w+(?:\|\w+)+", r"\1", message)
    return re.sub(rf"--({'|'.join(labels)})\b", lambda option: f"“{labels[option[1]]}”", message)
