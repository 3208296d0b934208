from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.ingest.intake import Intake, naming
from fraudui.ingest.models import Provenance
from fraudui.ingest.queries import successor_of
from fraudui.ingest.sources.feeds import note_delivery
from fraudui.ingest.storing import FileStorer, store_table
from fraudui.pipeline.accept import Delivery, append_records
from fraudui.pipeline.locks import bulk_import
from fraudui.pipeline.waiting import helping
from fraudui.store import log
from fraudui.store.models import Import, LogEntry
from fraudui.store.raw import open_raw
from fraudui.users.models import User
from scoring.read.raw_file import RawFile
from scoring.reading import Parsed, RawTable, ReadError
from scoring.streams import STREAMS

Deliveries = dict[str, list[Delivery]]
"""By stream. Their records count once they are appended to the log."""


@transaction.atomic
def store_tables(raws: Sequence[RawTable], intake: Intake, received: datetime, **details: Any) -> Deliveries:
    """`details` are further fields of each Import."""
    storer, deliveries = FileStorer(received), []
    for raw in raws:
        with naming(raw.name if len(raws) > 1 else ""):
            deliveries.append(storer.store(RawFile(raw.name, [raw.rows]), intake, **details))
    storer.note_deliveries()
    return _by_stream(deliveries)


@transaction.atomic
def store_paths(paths: Sequence[Path], intake: Intake, received: datetime, **details: Any) -> Deliveries:
    """Files of any size. One bad file stops all of them."""
    storer, deliveries = FileStorer(received), []
    for path in paths:
        with naming(path.name):
            for file in intake.open_path(path):
                with naming(file.name):
                    deliveries.append(storer.store(file, intake, **details))
    storer.note_deliveries()
    return _by_stream(deliveries)


@transaction.atomic
def accept(
    files: Sequence[tuple[RawTable, Parsed]], intake: Intake, received: datetime, **details: Any
) -> list[Import]:
    """All of the records become durable, or none. For a delivery that is small enough not to hold others up."""
    stored = [store_table(raw, parsed, intake, received=received, **details) for raw, parsed in files]
    for delivery, (raw, parsed) in zip(stored, files, strict=True):
        if source := delivery.origin.source:
            note_delivery(source, delivery.origin, raw, parsed)
    streams = _by_stream(stored)
    for deliveries in streams.values():
        append_records(deliveries)
    return [delivery.origin for deliveries in streams.values() for delivery in deliveries]


def append_and_score(deliveries: Sequence[Delivery], on_progress: Callable[[], None] = lambda: None) -> None:
    """For files of one stream and any size. They enter chunk by chunk, so that live records pass them."""
    stream = deliveries[0].origin.stream
    with helping(STREAMS[stream], on_progress) as waiter:
        with bulk_import(stream):
            append_records(deliveries, waiter.wait_for)
            waiter.catch_up()
        waiter.finish()


def finish_scoring(stream: str) -> None:
    with helping(STREAMS[stream]) as waiter:
        waiter.finish()


@transaction.atomic
def withdraw(origin: Import, user: User | None = None) -> bool:
    """Its raw rows stay, so that it can be read again. False if it was withdrawn already."""
    if _lock(origin) == Import.State.WITHDRAWN:
        return False
    Import.objects.filter(pk=origin.pk).update(state=Import.State.WITHDRAWN)
    audit(user, "import.withdrawn", origin.pk, name=origin.name)
    log.append(origin.stream, LogEntry.Kind.WITHDRAWAL, subject=origin.pk, backfill=origin.backfill)
    return True


@transaction.atomic
def read_again(imports: Sequence[tuple[Import, Intake]], user: User | None = None) -> Deliveries:
    """Each becomes a new import and is withdrawn. If one cannot be read with its new settings, nothing changes."""
    storer, deliveries = FileStorer(timezone.now()), []
    for origin, intake in imports:
        _lock(origin)
        if successor := successor_of(origin):
            raise ReadError(f"Import {origin.pk} was read again as import {successor}. Change that one.")
        if not origin.rows:
            raise ReadError(f"Import {origin.pk} has no rows.")
        kept = {"channel": origin.channel, "source": origin.source, "backfill": origin.backfill}
        deliveries.append(storer.store(open_raw(origin), intake, replaces=origin, user=user, **kept))
        Provenance.objects.update_or_create(origin=origin, defaults={"successor": deliveries[-1].origin})
        audit(user, "import.read_again", origin.pk, name=origin.name, new_import=deliveries[-1].origin.pk)
    for origin, _ in imports:
        withdraw(origin, user)
    return _by_stream(deliveries)


@transaction.atomic
def accept_again(origin: Import, intake: Intake, user: User | None) -> Import:
    (deliveries,) = read_again([(origin, intake)], user).values()
    append_records(deliveries)
    return deliveries[0].origin


def _lock(origin: Import) -> str:
    """Returns its state."""
    return Import.objects.select_for_update(no_key=True).values_list("state", flat=True).get(pk=origin.pk)


def _by_stream(deliveries: Sequence[Delivery]) -> Deliveries:
    streams: Deliveries = {}
    for delivery in deliveries:
        streams.setdefault(delivery.origin.stream, []).append(delivery)
    return streams
