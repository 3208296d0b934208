from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

import pyarrow.compute as pc
from django.db import transaction
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Provenance
from fraudui.ingest.queries import successor_of
from fraudui.ingest.saved import with_repeats_of
from fraudui.ingest.sources.feeds import note_delivery
from fraudui.pipeline.accept import Delivery, append_records, deliver
from fraudui.pipeline.locks import bulk_import, is_importing
from fraudui.pipeline.waiting import helping
from fraudui.store import log
from fraudui.store.models import Import, LogEntry
from fraudui.store.payloads import pack
from fraudui.store.raw import load_raw
from fraudui.users.models import User
from scoring.reading import Parsed, RawTable, ReadError
from scoring.reconcile.identity import EARLIER
from scoring.streams import STREAMS

Deliveries = dict[str, list[Delivery]]
"""By stream. Their records count once they are appended to the log."""


class StillImporting(ReadError):
    """Records that entered the log after a withdrawal would stay."""


@transaction.atomic
def store_files(
    files: Sequence[tuple[RawTable, Parsed]], intake: Intake, received: datetime, **details: Any
) -> Deliveries:
    """`details` are further fields of each Import."""
    deliveries = [_store(raw, parsed, intake, received=received, **details) for raw, parsed in files]
    for delivery, (raw, parsed) in zip(deliveries, files, strict=True):
        if source := delivery.origin.source:
            note_delivery(source, delivery.origin, raw, parsed)
    return _by_stream(deliveries)


@transaction.atomic
def accept(
    files: Sequence[tuple[RawTable, Parsed]], intake: Intake, received: datetime, **details: Any
) -> list[Import]:
    """All of the records become durable, or none. For a delivery that is small enough not to hold others up."""
    streams = store_files(files, intake, received, **details)
    for deliveries in streams.values():
        append_records(deliveries)
    return [delivery.origin for deliveries in streams.values() for delivery in deliveries]


def append_and_score(deliveries: Sequence[Delivery], on_progress: Callable[[], None] = lambda: None) -> None:
    """For files of one stream and any size. They enter chunk by chunk, so that live records pass them."""
    stream = deliveries[0].origin.stream
    with helping(STREAMS[stream], on_progress) as waiter:
        with bulk_import(stream):
            append_records(deliveries, waiter.keep_pace)
            waiter.catch_up()
        waiter.finish()


def finish_scoring(stream: str) -> None:
    with helping(STREAMS[stream]) as waiter:
        waiter.finish()


@transaction.atomic
def withdraw(origin: Import, user: User | None = None) -> bool:
    """Its raw rows stay, so that it can be read again. False if it was withdrawn already."""
    state = _lock(origin)
    if state == Import.State.WITHDRAWN:
        return False
    if state == Import.State.ACCEPTING and is_importing(origin.stream):
        raise StillImporting(f"{origin.name} is still being imported. Withdraw it when that has ended.")
    Import.objects.filter(pk=origin.pk).update(state=Import.State.WITHDRAWN)
    audit(user, "import.withdrawn", origin.pk, name=origin.name)
    log.append(origin.stream, LogEntry.Kind.WITHDRAWAL, subject=origin.pk, backfill=origin.backfill)
    return True


@transaction.atomic
def read_again(imports: Sequence[tuple[Import, Intake]], user: User | None = None) -> Deliveries:
    """Each becomes a new import and is withdrawn. If one cannot be read with its new settings, nothing changes."""
    deliveries, now = [], timezone.now()
    for origin, intake in imports:
        _lock(origin)
        if successor := successor_of(origin):
            raise ReadError(f"Import {origin.pk} was read again as import {successor}. Change that one.")
        if not origin.rows:
            raise ReadError(f"Import {origin.pk} has no rows.")
        raw = load_raw(origin)
        parsed = with_repeats_of(origin, intake.parse(raw, now))
        kept = {"channel": origin.channel, "source": origin.source, "backfill": origin.backfill}
        deliveries.append(_store(raw, parsed, intake, received=now, user=user, **kept))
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


def _store(raw: RawTable, parsed: Parsed, intake: Intake, **details: Any) -> Delivery:
    delivery = deliver(raw, parsed, intake.reading, **details)
    rates = None if intake.rates is None or intake.rates_are_saved else pack(intake.rates)
    repeats = {}
    if EARLIER in parsed.records.column_names:
        repeated = parsed.records.select(["row", EARLIER]).filter(pc.field(EARLIER) > 0)
        repeats = {str(each["row"]): each[EARLIER] for each in repeated.to_pylist()}
    if rates or repeats:
        Provenance.objects.create(origin=delivery.origin, rates=rates, repeats=repeats)
    return delivery


def _by_stream(deliveries: Sequence[Delivery]) -> Deliveries:
    streams: Deliveries = {}
    for delivery in deliveries:
        streams.setdefault(delivery.origin.stream, []).append(delivery)
    return streams
