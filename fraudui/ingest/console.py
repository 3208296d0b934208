"""What commands that read files say on stderr."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db.models import F, Sum

from fraudui.ingest.actions import append_and_score
from fraudui.pipeline.accept import Delivery
from fraudui.store.models import Import
from scoring.reading import Parsed, RawTable, ReadError
from scoring.streams import STREAMS
from scoring.words import counted

REJECTS_SHOWN = 10


def printable(text: str) -> str:
    """A cause quotes the file, and a file must not be able to drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise CommandError(printable(str(error))) from None
    except ValidationError as error:
        raise CommandError(printable(" ".join(error.messages))) from None


def report_reading(raw: RawTable, parsed: Parsed) -> None:
    _report_rows(raw.name, parsed.warnings, parsed.rejects[:REJECTS_SHOWN].to_pylist(), len(parsed.rejects))


def report_stored(origin: Import) -> None:
    rejects = origin.rejects.order_by("row").values("line", "cause")[:REJECTS_SHOWN] if origin.rejected else []
    _report_rows(origin.name, origin.warnings, rejects, origin.rejected)


def _report_rows(name: str, warnings: Iterable[str], rejects: Iterable[Mapping[str, Any]], rejected: int) -> None:
    for warning in warnings:
        say(f"{name}: {warning}")
    for reject in rejects:
        say(f"{name}: line {reject['line']} set aside: {reject['cause']}")
    if rejected > REJECTS_SHOWN:
        say(f"{name}: {rejected - REJECTS_SHOWN:,} more rows set aside")


def report_import(origin: Import) -> None:
    counts = {
        f"new {STREAMS[origin.stream].noun if origin.events == 1 else origin.stream}": origin.events,
        "merged": origin.merged,
        "duplicate": origin.duplicates,
        "late": origin.late,
        "skipped": origin.skipped,
        "set aside": origin.rejected,
    }
    first, *others = (f"{count:,} {name}" for name, count in counts.items() if count or name.startswith("new"))
    say(f"{origin.name}: {counted(origin.rows, 'row')}: {', '.join([first, *others])} (import {origin.pk})")


def busy(text: str) -> AbstractContextManager[object]:
    from rich.console import Console

    console = Console(stderr=True)
    return console.status(text) if console.is_terminal else nullcontext()


def score_and_report(streams: Mapping[str, Sequence[Delivery]]) -> None:
    for stream, deliveries in streams.items():
        for delivery in deliveries:
            report_stored(delivery.origin)
        score_with_progress(stream, deliveries)
        for delivery in deliveries:
            report_import(Import.objects.get(pk=delivery.origin.pk))


def score_with_progress(stream: str, deliveries: Sequence[Delivery]) -> None:
    from rich.console import Console
    from rich.progress import Progress

    imports = Import.objects.filter(pk__in=[delivery.origin.pk for delivery in deliveries])
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"Scoring {stream}", total=sum(delivery.origin.records for delivery in deliveries))

        def show() -> None:
            if console.is_terminal:
                done = imports.aggregate(done=Sum(F("events") + F("merged") + F("duplicates")))["done"]
                bar.update(task, completed=done)

        append_and_score(deliveries, show)
