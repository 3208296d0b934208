"""How the install is doing, for the status page and `fraudui doctor`."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince

from fraudui.alerts.lag import waiting_since
from fraudui.audit.models import AuditEntry
from fraudui.ingest.models import Source
from fraudui.ingest.queries import source_warnings
from fraudui.operations.models import Heartbeat
from fraudui.operations.pressure import free_bytes
from fraudui.pipeline.failures.queries import failures
from fraudui.store.queries import stream_status
from scoring.streams import STREAMS

LONGEST_SILENCE = timedelta(minutes=2)
LONGEST_LAG = timedelta(minutes=5)
DISK_WARNING_MULTIPLE = 10
OLDEST_BACKUP = timedelta(days=8)
"""A weekly one never warns."""


class Level(StrEnum):
    FINE = "fine"
    WARNING = "warning"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Finding:
    topic: str
    level: Level
    text: str
    advice: str = ""
    retry: str = ""
    """The stream whose failed work can be tried again."""


def findings() -> list[Finding]:
    return [*_workers(), *_scoring(), *_failures(), *_sources(), _disk(), _backup(), _retention()]


def _workers() -> Iterator[Finding]:
    beats = Heartbeat.objects.in_bulk()
    start = "Check that fraudui serve runs; or the broker, fraudui scheduler and fraudui worker."
    # Training can hold the slow queue for a long time.
    for queue, topic, level, advice in (
        ("default", "Workers", Level.PROBLEM, start),
        ("slow", "Slow worker", Level.WARNING, "It may be busy with a long job. If not, start it."),
    ):
        if not (beat := beats.get(queue)):
            yield Finding(
                topic, level, "None has answered yet.", f"That can take a minute after a first start. {start}"
            )
        elif timezone.now() - beat.time > LONGEST_SILENCE:
            yield Finding(topic, level, f"None has answered for {_span(beat.time)}.", advice)
        else:
            yield Finding(topic, Level.FINE, f"Answered {_span(beat.time)} ago, on {beat.host}.")


def _scoring() -> Iterator[Finding]:
    streams, since, now = stream_status(), waiting_since(), timezone.now()
    if not streams:
        yield Finding("Scoring", Level.FINE, "No records yet.", "Load some with fraudui import FILE.")
    for stream, counts in sorted(streams.items()):
        stored, advice = f"Events stored: {counts['events']:,}.", "Check the workers, or add more."
        waiting = f"{stored} Waiting to be scored: {counts['pending']:,}, for {_span(since.get(stream, now))}."
        if counts["pending"] >= settings.LONGEST_BACKLOG:
            yield Finding(stream.capitalize(), Level.PROBLEM, f"{waiting} New records are refused.", advice)
        elif now - since.get(stream, now) > LONGEST_LAG:
            yield Finding(stream.capitalize(), Level.PROBLEM, waiting, _format_refusal(stream) or advice)
        else:
            yield Finding(
                stream.capitalize(), Level.FINE, waiting if counts["pending"] else f"{stored} All are scored."
            )


def _format_refusal(stream: str) -> str:
    # Imported late: it loads the engine.
    from fraudui.pipeline.formats import refusal_of

    return refusal_of(STREAMS[stream])


def _failures() -> Iterator[Finding]:
    advice = "The workers' log has the details. Once the cause is put right, try again here or with fraudui retry."
    return (Finding("Set aside", Level.PROBLEM, str(each), advice, retry=each.stream) for each in failures())


def _sources() -> Iterator[Finding]:
    warnings = source_warnings()
    yield from (Finding("Sources", Level.WARNING, warning.text) for warning in warnings)
    if not warnings:
        count = Source.objects.count()
        yield Finding("Sources", Level.FINE, f"{count} set up; none needs attention." if count else "None is set up.")


def _disk() -> Finding:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        taken = f"The database takes {filesizeformat(cursor.fetchone()[0])}."
    if (free := free_bytes()) is None:
        return Finding("Disk", Level.FINE, taken, "It is on a server of your own: watch that disk there.")
    text = f"{filesizeformat(free)} is free. {taken}"
    advice = f"Records are refused below {filesizeformat(settings.LEAST_FREE_BYTES)}. Add space, or set a retention."
    if free < settings.LEAST_FREE_BYTES:
        return Finding("Disk", Level.PROBLEM, text, advice)
    if free < DISK_WARNING_MULTIPLE * settings.LEAST_FREE_BYTES:
        return Finding("Disk", Level.WARNING, text, advice)
    return Finding("Disk", Level.FINE, text)


def _backup() -> Finding:
    last = AuditEntry.objects.filter(action="backup.made").order_by("-time").first()
    if last is None:
        return Finding("Backup", Level.WARNING, "None has been made here.", "Make one with fraudui backup FILE.")
    text = f"The last was made {_span(last.time)} ago."
    if timezone.now() - last.time > OLDEST_BACKUP:
        return Finding("Backup", Level.WARNING, text, "Check the job that runs fraudui backup.")
    return Finding("Backup", Level.FINE, text)


def _retention() -> Finding:
    days = settings.RETENTION_DAYS
    return Finding("Retention", Level.FINE, f"Events are kept for {days} days." if days else "Everything is kept.")


def _span(since: datetime) -> str:
    seconds = max(1, round((timezone.now() - since).total_seconds()))
    return timesince(since, timezone.now(), depth=1) if seconds > 60 else f"{seconds} second{'s' * (seconds > 1)}"
