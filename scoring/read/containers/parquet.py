"""Parquet, with every value written as the text that a CSV export would hold."""

import json
from collections.abc import Callable, Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import whole
from scoring.read import limits
from scoring.read.containers import rows
from scoring.reading import ReadError
from scoring.texts import without_nul

_MARK = b"PAR1"
_BATCH_ROWS = 20_000
_BUFFER_BYTES = 2**18
_LARGEST_EXACT_FLOAT = 2**53


def recognises(data: bytes) -> bool:
    return data.startswith(_MARK) and (data.endswith(_MARK) or data[4:5] == b"\x15")


def read(data: bytes) -> pa.Table:
    parts = list(_batches(pa.BufferReader(data), limits.check_unpacked, is_whole=True))
    return rows.with_point_decimals(rows.join(parts))


def read_pieces(file: IO[bytes]) -> Iterator[pa.Table]:
    return map(rows.with_point_decimals, _batches(file, limits.check_streamed, is_whole=False))


def _batches(source: Any, check_size: Callable[[int], None], *, is_whole: bool) -> Iterator[pa.Table]:
    import pyarrow.parquet

    size = done = 0
    try:
        file = pyarrow.parquet.ParquetFile(source, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        limits.check_shape(file.metadata.num_rows if is_whole else 1, file.metadata.num_columns)
        check_size(sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)))
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            table = _as_rows(pa.table(batch), done)
            done, size = done + len(table), size + table.nbytes
            check_size(size)
            yield table
        if not done:
            yield _as_rows(file.schema_arrow.empty_table(), 0)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise ReadError(f"The Parquet file cannot be read: {error}") from None


def _as_rows(table: pa.Table, before: int) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    texts = [_as_text(whole(column)) for column in table.columns]
    for text in texts:
        sizes = pc.binary_length(text).fill_null(0).to_numpy()
        if len(sizes):
            limits.check_row(int(sizes.max()), before + int(sizes.argmax()) + 1)
    columns = dict(zip(rows.distinct_names(table.column_names), texts, strict=True))
    return rows.build(columns, np.arange(len(table)) + before + 1)


def _as_text(values: pa.Array) -> pa.Array:
    kind = values.type
    if pa.types.is_dictionary(kind):
        return _as_text(values.dictionary_decode())
    if pa.types.is_timestamp(kind):
        # Arrow writes a time with no zone many times faster than one with a zone.
        text = values.cast(pa.timestamp(kind.unit)).cast(pa.timestamp("us"), safe=False).cast(pa.string())
        return pc.binary_join_element_wise(text, "Z", "") if kind.tz else text
    if pa.types.is_duration(kind):
        return _as_text(
            pc.divide(values.cast(pa.duration("us"), safe=False).cast(pa.int64()).cast("f8", safe=False), 1e6)
        )
    if pa.types.is_floating(kind):
        return _floats_as_text(values.cast(pa.float64()) if pa.types.is_float16(kind) else values)
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType) or "binary" in str(kind):
        values = pa.array([_object_as_text(value) for value in values.to_pylist()], pa.string())
    text = values.cast(pa.string())
    text.validate(full=True)
    return without_nul(text)


def _floats_as_text(values: pa.Array) -> pa.Array:
    """pandas turns a column of phone numbers with a gap in it into floats, and the gap into NaN."""
    values = pc.if_else(pc.is_nan(values), None, values)
    is_whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), float(_LARGEST_EXACT_FLOAT)))
    return pc.if_else(is_whole, values.cast(pa.int64(), safe=False).cast(pa.string()), values.cast(pa.string()))


def _object_as_text(value: Any) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | dict):
        return json.dumps(value, default=_object_as_text, ensure_ascii=False, separators=(",", ":"))
    return None if value is None else str(value)
