"""Gathers the column behind each field, from a plain table or through a vendor's format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.format import Translation
from scoring.read import layout, names
from scoring.read.settings import TABLE, wrong_stream
from scoring.read.values.cells import clean
from scoring.reading import ReadError, Reading
from scoring.streams import STREAMS, Stream
from scoring.texts import contains

_CLOCK_ONLY = r"(?i)^\d{1,2}[:.]\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?(?:[a-z]{1,5}|[+-][\d:]+)?$"
_SAMPLE = 100
_MAIN_FIELDS = {"calls": "number", "logins": "ip", "payments": "amount"}


@dataclass(frozen=True)
class Sources:
    stream: Stream
    format: str
    translation: Translation
    """Its columns are the fields only."""
    others: Mapping[str, pa.Array]
    mapping: Mapping[str, str]
    sees_calls_in_progress: bool = False


def gather(table: pa.Table, reading: Reading) -> Sources:
    source = layout.find_format(table, reading)
    if source is None:
        return _from_table(table, reading)
    stream = source.stream
    if reading.stream and reading.stream != stream.name:
        raise wrong_stream(source, reading.stream)
    translation = source.translate(table, reading) if len(table) else Translation({})
    offered = {**translation.columns, **dict(zip(table.column_names, table.columns, strict=True))}
    chosen = layout.chosen_columns(reading.mapping, _fields(stream), list(offered)) if len(table) else {}
    columns = {name: values for name, values in translation.columns.items() if name in stream.fields.keys() - chosen}
    columns |= {field: offered[column] for field, column in chosen.items() if column}
    origins = {field: column for field, column in {**translation.origins, **chosen}.items() if field in columns}
    return Sources(
        stream,
        source.name,
        replace(translation, columns=columns, origins=origins),
        others={name: values for name, values in translation.columns.items() if name not in stream.fields},
        mapping={field: column for field, column in origins.items() if column in table.column_names},
        sees_calls_in_progress=source.sees_calls_in_progress,
    )


def advice(columns: Sequence[str], fields: Sequence[str] = ("account", "time")) -> str:
    options = " ".join(f"--map {field}=COLUMN" for field in fields)
    return f"The file's columns are: {names.listed(columns)}. Name the right ones with {options}."


def _from_table(table: pa.Table, reading: Reading) -> Sources:
    headers = table.column_names
    stream = layout.find_stream(headers, reading)
    if stream is None:
        found = names.match(names.STREAM_SPELLINGS["calls"], [*headers, *reading.mapping])
        missing = [field for field in ("account", "time") if field not in found]
        raise ReadError(
            f"The columns do not show what the records are. Say so with --stream {'|'.join(STREAMS)}. "
            + (advice(headers, missing) if missing else f"The file's columns are: {names.listed(headers)}.")
        )
    if not headers:
        return Sources(stream, TABLE, Translation({}), {}, {})
    chosen = layout.chosen_columns(reading.mapping, _fields(stream), headers)
    mapping = layout.complete_mapping(chosen, names.STREAM_SPELLINGS[stream.name], headers)
    if missing := [field for field in ("account", "time") if field not in mapping]:
        raise ReadError(f"No column holds the {' or the '.join(missing)}. {advice(headers, missing)}")
    columns = {field: table[column] for field, column in mapping.items()}
    origins, used = dict(mapping), set(mapping.values())
    if pair := _date_and_clock(table, mapping["time"]):
        columns["time"] = pc.binary_join_element_wise(*_date_and_clock_text(table, *pair), " ")
        origins["time"] = " and ".join(pair)
        used.update(pair)
    others = {header: table[header] for header in headers if header not in used}
    warnings = _overlooked(_MAIN_FIELDS[stream.name], {**mapping, **chosen}, list(others))
    return Sources(stream, TABLE, Translation(columns, origins=origins, warnings=warnings), others, mapping)


def _overlooked(field: str, settled: Mapping[str, str], unused: Sequence[str]) -> tuple[str, ...]:
    if field in settled or not unused:
        return ()
    return (
        f"No column was read as the {field}, which much of the scoring rests on. "
        f"If one of these holds it, name it with --map {field}=COLUMN: {names.listed(unused)}.",
    )


def _fields(stream: Stream) -> list[str]:
    return [name for name, field in stream.fields.items() if not field.derived]


def _date_and_clock(table: pa.Table, column: str) -> tuple[str, str] | None:
    """Where the time's column holds only one half, the pair of columns that make the whole."""
    others = [header for header in table.column_names if header != column]
    partners = names.match({"date": names.DATE_COLUMNS, "clock": names.CLOCK_COLUMNS}, others)
    if "date" in partners and _holds_clocks(table[column]):
        return partners["date"], column
    if "clock" in partners and _holds_clocks(table[partners["clock"]]):
        return column, partners["clock"]
    return None


def _holds_clocks(column: pa.ChunkedArray) -> bool:
    sample = clean(column[:_SAMPLE]).drop_null()
    return 2 * contains(sample, _CLOCK_ONLY).sum() > len(sample)


def _date_and_clock_text(table: pa.Table, date: str, clock: str) -> tuple[pa.Array, pa.Array]:
    # A spreadsheet's date comes with a clock at midnight.
    return pc.replace_substring_regex(clean(table[date]), r"[T ]\d?\d:\d\d.*$", ""), clean(table[clock])
