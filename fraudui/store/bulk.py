"""Arrow tables into and out of PostgreSQL, within Django's connection and transaction."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import psycopg
import pyarrow as pa
import pyarrow.csv
from django.db import connection
from pgpq import ArrowToPostgresBinaryEncoder
from psycopg.adapt import Dumper

Parameters = Sequence[Any] | Mapping[str, Any]
STREAMED_BYTES = 4 * 2**20
"""Arrow reads dozens of blocks ahead."""
ROWS_AS_OBJECTS = 20_000
"""At a time. In Python, a row takes several times its size in Arrow."""
_BIGINT = psycopg.postgres.types["int8"]


class _BigintArray(Dumper):
    """Sends a NumPy array as bigint[] without visiting its elements in Python."""

    format = psycopg.pq.Format.BINARY
    oid = _BIGINT.array_oid

    def dump(self, values: np.ndarray) -> bytes:
        elements = np.empty(len(values), [("size", ">i4"), ("value", ">i8")])
        elements["size"], elements["value"] = 8, values
        return struct.pack(">iiIii", 1, 0, _BIGINT.oid, len(values), 1) + elements.tobytes()


def _cursor() -> psycopg.Cursor[Any]:
    connection.ensure_connection()
    cursor = psycopg.Cursor(connection.connection)
    cursor.adapters.register_dumper(np.ndarray, _BigintArray)
    return cursor


def fetch(query: str, parameters: Parameters = ()) -> list[tuple[Any, ...]]:
    with _cursor() as cursor:
        cursor.execute(query, parameters, binary=True)
        return cursor.fetchall() if cursor.description else []


def execute(query: str, parameters: Parameters = ()) -> int:
    """Returns how many rows it touched."""
    with _cursor() as cursor:
        return cursor.execute(query, parameters).rowcount


def fetch_table(query: str, parameters: Parameters, schema: pa.Schema) -> pa.Table:
    parts = []
    with _cursor() as cursor:
        cursor.execute(query, parameters, binary=True)
        while rows := cursor.fetchmany(ROWS_AS_OBJECTS):
            parts.append(pa.table(list(zip(*rows, strict=True)), schema=schema))
    return pa.concat_tables(parts).combine_chunks() if parts else schema.empty_table()


def stream_tables(query: str, parameters: Parameters, schema: pa.Schema) -> Iterator[pa.Table]:
    """A result of any size, as one or more tables. It goes through a temporary file, so the connection stays free."""
    with TemporaryFile() as file:
        with _cursor() as cursor, cursor.copy(f"COPY ({query}) TO STDOUT CSV", parameters) as copy:
            file.writelines(copy)
        if not file.tell():
            yield schema.empty_table()
            return
        file.seek(0)
        # An unquoted empty cell is null, and a quoted one is empty text.
        nulls = {"null_values": [""], "strings_can_be_null": True, "quoted_strings_can_be_null": False}
        for batch in pyarrow.csv.open_csv(
            file,
            pyarrow.csv.ReadOptions(column_names=schema.names, block_size=STREAMED_BYTES, use_threads=False),
            pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=schema, true_values=["t"], false_values=["f"], **nulls),
        ):
            yield pa.Table.from_batches([batch])


def column_list(names: Sequence[str], prefix: str = "") -> str:
    return ", ".join(f'{prefix}"{name}"' for name in names)


def insert(table: str, rows: pa.Table, **constants: Any) -> None:
    for name, value in constants.items():
        rows = rows.append_column(name, pa.repeat(value, len(rows)))
    encoder = ArrowToPostgresBinaryEncoder(rows.schema)
    with _cursor() as cursor, cursor.copy(f"COPY {table} ({column_list(rows.column_names)}) FROM STDIN BINARY") as copy:
        copy.write(encoder.write_header())
        for batch in rows.to_batches(max_chunksize=10_000):
            copy.write(encoder.write_batch(batch))
        copy.write(encoder.finish())


def upsert(table: str, rows: pa.Table, key: Sequence[str], update: str = "", where: str = "", **constants: Any) -> None:
    """On a conflict the new row replaces the stored one, `old`, unless `update` or `where` say otherwise."""
    if not len(rows):
        return
    names = [*rows.column_names, *constants]
    execute(f"CREATE TEMP TABLE IF NOT EXISTS staged_{table} (LIKE {table}) ON COMMIT DELETE ROWS")
    insert(f"staged_{table}", rows, **constants)
    update = update or ", ".join(f'"{name}" = excluded."{name}"' for name in names if name not in key)
    execute(
        f"""WITH staged AS (DELETE FROM staged_{table} RETURNING *)
            INSERT INTO {table} AS old ({column_list(names)}) SELECT {column_list(names)} FROM staged
            ON CONFLICT ({column_list(key)}) DO UPDATE SET {update} WHERE {where or "true"}"""
    )
