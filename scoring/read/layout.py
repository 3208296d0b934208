"""Works out a table's format, its stream, and the column that holds each field."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa

from scoring.formats import FORMATS
from scoring.formats.format import Format
from scoring.read import names
from scoring.read.containers.rows import text_columns
from scoring.read.settings import TABLE, check_choice
from scoring.reading import DAMAGE, RawTable, ReadError, Reading
from scoring.streams import STREAMS, Stream


@dataclass(frozen=True)
class Guess:
    stream: Stream | None
    format: str
    mapping: Mapping[str, str]
    """Field name to column name."""
    columns: tuple[str, ...]


def guess(raw: RawTable, reading: Reading) -> Guess:
    """How `parse` would take the table, as far as that can be said. What is missing or wrong is left out."""
    table = text_columns(sound_rows(raw))
    columns = table.column_names
    source = find_format(table, reading)
    stream = source.stream if source else find_stream(columns, reading)
    spellings = names.STREAM_SPELLINGS[stream.name] if stream else _shared_spellings()
    chosen = {
        field: found or ""
        for name, column in reading.mapping.items()
        if (field := names.find(name, list(spellings))) and ((found := names.find(column, columns)) or not column)
    }
    mapping = complete_mapping(chosen, spellings, columns)
    if source:
        origins: Mapping[str, str] = {}
        with suppress(ReadError):
            origins = source.translate(table, reading).origins
        usable = {field: column for field, column in origins.items() if field in spellings and column in columns}
        mapping = {field: column for field, column in (usable | chosen).items() if column}
    return Guess(stream, source.name if source else TABLE, mapping, tuple(columns))


def sound_rows(raw: RawTable) -> pa.Table:
    damage = raw.rows[DAMAGE]
    return raw.rows if damage.null_count == len(damage) else raw.rows.filter(damage.is_null())


def find_format(table: pa.Table, reading: Reading) -> Format | None:
    """None for a plain table."""
    if reading.format:
        return FORMATS.get(reading.format)
    if {"account", "time"} <= {names.key(column) for column in table.column_names} or not table.num_columns:
        return None
    return next((each for each in FORMATS.values() if each.recognises(table)), None)


def find_stream(columns: Sequence[str], reading: Reading) -> Stream | None:
    return STREAMS.get(reading.stream or names.stream_shown([*columns, *reading.mapping]) or "")


def chosen_columns(mapping: Mapping[str, str], fields: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """The user's mapping in the table's own spelling. An empty name says that no column holds the field."""
    chosen = {}
    for name, column in mapping.items():
        field = names.find(name, fields) or name
        check_choice("field", field or "''", fields)
        found = names.find(column, columns) if column else ""
        if found is None:
            raise ReadError(f"There is no column {column!r} for {field}. The columns are: {names.listed(columns)}.")
        chosen[field] = found
    return chosen


def complete_mapping(chosen: Mapping[str, str], spellings: names.Spellings, columns: Sequence[str]) -> dict[str, str]:
    free = [column for column in columns if column not in chosen.values()]
    return {field: column for field, column in {**names.match(spellings, free), **chosen}.items() if column}


def _shared_spellings() -> names.Spellings:
    first, *others = names.STREAM_SPELLINGS.values()
    return {field: spelt for field, spelt in first.items() if all(field in other for other in others)}
