"""From a raw table to the records of a stream."""

from collections.abc import Mapping
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import to_micros
from scoring.columns import whole
from scoring.enrich import enrich
from scoring.read import extra, totals
from scoring.read.containers.rows import has_point_decimals, text_columns
from scoring.read.fields import read_fields
from scoring.read.layout import sound_rows
from scoring.read.settings import TABLE, check_reading
from scoring.read.sources import Sources, advice, gather
from scoring.read.values.cells import Causes, Cells, clean
from scoring.read.values.numbers import Decimals
from scoring.read.values.times import Calendar
from scoring.read.values.zones import require_zone
from scoring.reading import DAMAGE, LINE, Lookups, Parsed, RawTable, ReadError, Reading
from scoring.streams import Kind
from scoring.texts import flags, present, without, without_nul

_NO_LOOKUPS = Lookups()


def parse(raw: RawTable, reading: Reading, received: datetime, lookups: Lookups = _NO_LOOKUPS) -> Parsed:
    """Every row becomes a record, is set aside with its cause, or is skipped as no event."""
    check_reading(reading)
    sound = sound_rows(raw)
    table = text_columns(sound)
    places = np.flatnonzero(~present(raw.rows[DAMAGE]))
    causes = Causes(sound[LINE].to_numpy())
    if len(raw.rows) and not len(sound):
        raise _nothing_usable(_rejects(raw, places, causes), table)
    sources = gather(table, reading)
    stream = sources.stream
    cells = _cells(sources, causes)
    skipped = _pass_over(sources, table, cells, causes)

    zone = sources.translation.timezone or reading.timezone
    calendar = Calendar(require_zone(zone) if zone else None, reading.date_order, _text_of(sources, cells, Kind.TIME))
    usual_mark = "." if sources.format != TABLE or has_point_decimals(raw.rows) else None
    decimals = Decimals(reading.decimal, usual_mark, _text_of(sources, cells, Kind.SECONDS, Kind.MONEY))
    currency = reading.currency.upper() if reading.currency else None
    values = read_fields(stream, cells, calendar, decimals, currency, to_micros(received))
    values["extra"] = extra.as_json(sources.others, len(places))

    columns = [values.get(field.name, pa.nulls(len(places), field.type)) for field in stream.schema]
    records = pa.table([*columns, places], schema=stream.schema.append(pa.field("row", pa.int64())))
    if not causes.is_sound.all():
        records = records.filter(causes.is_sound)
    rejects = _rejects(raw, places, causes)
    if not len(records) and len(rejects) and len(rejects) >= skipped:
        raise _nothing_usable(rejects, table)
    return Parsed(
        stream,
        sources.format,
        sources.mapping,
        enrich(stream, records, reading, lookups),
        rejects,
        skipped,
        _sees_calls_in_progress(sources, records),
        sources.translation.warnings,
    )


def _cells(sources: Sources, causes: Causes) -> dict[str, Cells]:
    nothing = pa.nulls(len(causes.lines), pa.string())
    cells = {}
    for name, given in {"account": nothing, "time": nothing, **sources.translation.columns}.items():
        own_type = sources.stream.fields[name].kind.arrow_type
        values = whole(given)
        is_time = pa.types.is_timestamp(values.type) and pa.types.is_timestamp(own_type)
        if not is_time and (values.type != own_type or pa.types.is_string(own_type)):
            values = clean(values)
            if sources.format != TABLE:
                # A format that decodes its values can make a NUL that the file did not hold.
                values = without(without_nul(values), [""])
        cells[name] = Cells(sources.translation.origins.get(name, name), values, causes)
    return cells


def _pass_over(sources: Sources, table: pa.Table, cells: Mapping[str, Cells], causes: Causes) -> int:
    """Takes out the rows that are not to be read, and counts those that are simply no events."""
    translation = sources.translation
    skipped = len(causes.claim(totals.totals_without_time(table, cells["time"].values)))
    if translation.skip is not None:
        skipped += len(causes.claim(flags(translation.skip)))
    if translation.causes is not None:
        causes.add(present(translation.causes), translation.causes)
    causes.add(totals.dated_total(table, cells["account"].values), "the row looks like a total, not an event")
    return skipped


def _text_of(sources: Sources, cells: Mapping[str, Cells], *kinds: Kind) -> list[pa.Array]:
    chosen = (each.values for name, each in cells.items() if sources.stream.fields[name].kind in kinds)
    return [values for values in chosen if pa.types.is_string(values.type)]


def _rejects(raw: RawTable, places: np.ndarray, causes: Causes) -> pa.Table:
    damaged = np.flatnonzero(present(raw.rows[DAMAGE]))
    rows = np.concatenate([damaged, places[list(causes.by_row)]])
    texts = pa.array([*raw.rows[DAMAGE].drop_null().to_pylist(), *causes.by_row.values()], pa.string())
    order = np.argsort(rows)
    return pa.table({"row": rows[order], "line": raw.rows[LINE].take(rows[order]), "cause": texts.take(order)})


def _nothing_usable(rejects: pa.Table, table: pa.Table) -> ReadError:
    first = f"Line {rejects['line'][0]}: {rejects['cause'][0]}"
    return ReadError(f"No row can be used. {first}. {advice(table.column_names)}")


def _sees_calls_in_progress(sources: Sources, records: pa.Table) -> bool:
    if sources.format != TABLE or not sources.stream.has_duration:
        return sources.sees_calls_in_progress
    return "updated" in sources.mapping or bool(pc.any(pc.equal(records["status"], "active")).as_py())
