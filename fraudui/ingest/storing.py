"""Stores files as imports, with what is needed to read them again."""

from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

import pyarrow.compute as pc

from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Provenance
from fraudui.ingest.saved import with_repeats_of
from fraudui.ingest.sources.feeds import note_delivery
from fraudui.pipeline.accept import Delivery, deliver, deliver_in_parts
from fraudui.store.models import Import
from fraudui.store.payloads import pack
from scoring.read import parts
from scoring.read.ahead import one_ahead
from scoring.read.raw_file import RawFile
from scoring.reading import Parsed, RawTable
from scoring.reconcile.backlog import Backlog
from scoring.reconcile.identity import EARLIER
from scoring.spool import Spool


def store_table(raw: RawTable, parsed: Parsed, intake: Intake, **details: Any) -> Delivery:
    delivery = deliver(raw, parsed, intake.reading, **details)
    repeats = {}
    if EARLIER in parsed.records.column_names:
        repeated = parsed.records.select(["row", EARLIER]).filter(pc.field(EARLIER) > 0)
        repeats = {str(each["row"]): each[EARLIER] for each in repeated.to_pylist()}
    _keep_provenance(delivery.origin, intake, repeats)
    return delivery


class FileStorer:
    """Whatever the number and size of the files, memory holds about one part of their records."""

    def __init__(self, received: datetime) -> None:
        self.received = received
        self._spool = Spool()
        self._rows_held = 0
        self._latest: dict[str, tuple[RawTable, Parsed]] = {}
        self._origins: dict[str, Import] = {}

    def store(self, file: RawFile, intake: Intake, replaces: Import | None = None, **details: Any) -> Delivery:
        parse = partial(intake.parse_without_details, received=self.received)
        # Rows that a watcher numbered came in one piece, and are numbered as a whole again.
        is_watched = replaces is not None and replaces.channel == Import.Channel.WATCH
        if len(file) <= parts.rows_in_a_part(file) or is_watched:
            raw = RawTable(file.name, file.between(0, len(file)))
            parsed = intake.with_details(parse(raw))
            parsed = with_repeats_of(replaces, parsed) if replaces else parsed
            delivery = self._put_aside(store_table(raw, parsed, intake, received=self.received, **details), parsed)
            self._remember(raw, parsed)
        else:
            with closing(one_ahead(parts.parse_in_parts(file, parse))) as read:
                pieces = (self._remember(raw, intake.with_details(parsed)) for raw, parsed in read)
                delivery = deliver_in_parts(
                    file, pieces, intake.reading, self._spool, received=self.received, **details
                )
            _keep_provenance(delivery.origin, intake, {})
        self._origins[delivery.origin.format] = delivery.origin
        return delivery

    def note_deliveries(self) -> None:
        """Call it last: it locks the source's feeds, which its live records wait for."""
        for name, latest in self._latest.items():
            if source := self._origins[name].source:
                note_delivery(source, self._origins[name], *latest)

    def _remember(self, raw: RawTable, parsed: Parsed) -> tuple[RawTable, Parsed]:
        if len(parsed.records):
            self._latest[parsed.format] = raw, parsed
        return raw, parsed

    def _put_aside(self, delivery: Delivery, parsed: Parsed) -> Delivery:
        self._rows_held += len(parsed.records)
        if self._rows_held <= parts.PART_ROWS or not len(parsed.records):
            return delivery
        backlog = Backlog(parsed.stream, self._spool)
        backlog.add(delivery.records)
        return replace(delivery, records=backlog)


def _keep_provenance(origin: Import, intake: Intake, repeats: dict[str, int]) -> None:
    rates = None if intake.rates is None or intake.rates_are_saved else pack(intake.rates)
    if rates or repeats:
        Provenance.objects.create(origin=origin, rates=rates, repeats=repeats)
