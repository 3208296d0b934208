"""Tables kept in one database value."""

import pyarrow as pa
import pyarrow.parquet as pq

from scoring.streams import TIMESTAMP

# A small table has more to lose from a codec's frames, or from Parquet's footer, than to gain.
LEAST_ROWS_TO_COMPRESS = 20
LEAST_ROWS_FOR_PARQUET = 500
PARQUET = b"PAR1"
DISTINCT = ("id", "key", "time")


def pack(table: pa.Table) -> bytes:
    """For what is kept. Parquet takes under half the room of a compressed Arrow stream."""
    if len(table) < LEAST_ROWS_FOR_PARQUET:
        return _stream(table, "zstd")
    rising = [each.name for each in table.schema if each.type in (TIMESTAMP, pa.int64()) and "key" not in each.name]
    pq.write_table(
        table,
        sink := pa.BufferOutputStream(),
        compression="zstd",
        write_statistics=False,
        use_dictionary=[name for name in table.column_names if name not in (*rising, *DISTINCT)],
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
    )
    return sink.getvalue().to_pybytes()


def pack_quickly(table: pa.Table) -> bytes:
    """For what is soon used up."""
    return _stream(table, "lz4")


def unpack(payload: bytes | memoryview) -> pa.Table:
    if payload[: len(PARQUET)] == PARQUET:
        return pq.ParquetFile(pa.BufferReader(payload)).read(use_threads=False)
    return pa.ipc.open_stream(payload).read_all()


def unpack_if_whole(payload: bytes | memoryview) -> pa.Table | None:
    try:
        return unpack(payload)
    except (pa.ArrowInvalid, OSError):
        return None


def _stream(table: pa.Table, codec: str) -> bytes:
    options = pa.ipc.IpcWriteOptions(compression=codec if len(table) >= LEAST_ROWS_TO_COMPRESS else None)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table.combine_chunks())
    return sink.getvalue().to_pybytes()
