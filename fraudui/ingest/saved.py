"""Ways of reading that the database holds: a source's, and an earlier import's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from fraudui.ingest.account_file import details_of
from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Provenance, Source
from fraudui.ingest.queries import source_names
from fraudui.store.models import Import
from fraudui.store.payloads import unpack
from scoring.reading import Parsed, ReadError, Reading
from scoring.reconcile.identity import EARLIER


def find_source(name: str | None) -> Source | None:
    return named_source(name) if name else None


def named_source(name: str) -> Source:
    if source := Source.objects.filter(name=name).first():
        return source
    known = ", ".join(source_names()) or "none yet"
    raise ReadError(f"There is no source {name!r}. The sources are: {known}. `fraudui source add NAME` makes one.")


def reading_from(saved: Mapping[str, Any]) -> Reading:
    return replace(Reading(**saved), trunks=tuple(saved.get("trunks", ())))


def source_intake(source: Source | None) -> Intake:
    if source is None:
        return Intake(Reading(), details_of=details_of)
    return Intake(
        reading_from(source.reading),
        tuple(source.drop),
        tuple(source.mask),
        source.encoding or None,
        None if source.rates is None else unpack(source.rates),
        rates_are_saved=True,
        details_of=details_of,
    )


def import_intake(origin: Import) -> Intake:
    intake = replace(source_intake(origin.source), reading=reading_from(origin.reading))
    rates = Provenance.objects.filter(origin=origin).values_list("rates", flat=True).first()
    return intake if rates is None else replace(intake, rates=unpack(rates), rates_are_saved=False)


def with_repeats_of(origin: Import, parsed: Parsed) -> Parsed:
    """A part of a watched file keeps its occurrence numbers when it is read again."""
    repeats = Provenance.objects.filter(origin=origin).values_list("repeats", flat=True).first()
    if not repeats:
        return parsed
    earlier = np.array([repeats.get(str(row), 0) for row in parsed.records["row"].to_pylist()], np.int64)
    return replace(parsed, records=parsed.records.append_column(EARLIER, pa.array(earlier)))


def accounts_intake(source: Source | None) -> Intake:
    """For an accounts file. If the source masks its accounts, the file's must be masked alike to be found."""
    own = source_intake(source)
    return Intake(Reading(namespace=own.reading.namespace), mask=own.mask)
