from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction

from fraudui.ingest.intake import Intake
from fraudui.pipeline.accept import Delivery, append_records, deliver
from fraudui.store import log
from fraudui.store.models import Import, LogEntry
from scoring.reading import Parsed, RawTable


@transaction.atomic
def store_files(
    files: Sequence[tuple[RawTable, Parsed]], intake: Intake, received: datetime, **details: Any
) -> dict[str, list[Delivery]]:
    """By stream. Their records count once `append_records` has them. `details` are further fields of each Import."""
    deliveries: dict[str, list[Delivery]] = {}
    for raw, parsed in files:
        delivery = deliver(raw, parsed, intake.reading, received=received, **details)
        deliveries.setdefault(parsed.stream.name, []).append(delivery)
    return deliveries


@transaction.atomic
def accept(raws: Sequence[RawTable], intake: Intake, received: datetime, **details: Any) -> list[Import]:
    """All of the records become durable, or none. For a delivery that is small enough not to hold others up."""
    streams = store_files([(raw, intake.parse(raw, received)) for raw in raws], intake, received, **details)
    for deliveries in streams.values():
        append_records(deliveries)
    return [delivery.origin for deliveries in streams.values() for delivery in deliveries]


@transaction.atomic
def withdraw(origin: Import) -> bool:
    """Its raw rows stay, so that it can be read again. False if it was withdrawn already."""
    if (
        not Import.objects.filter(pk=origin.pk)
        .exclude(state=Import.State.WITHDRAWN)
        .update(state=Import.State.WITHDRAWN)
    ):
        return False
    log.append(origin.stream, LogEntry.Kind.WITHDRAWAL, subject=origin.pk, backfill=origin.backfill)
    return True
