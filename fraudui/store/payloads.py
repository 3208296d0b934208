"""Tables kept in one database value, as compressed Arrow streams."""

import pyarrow as pa

# A small table has more to lose from a codec's frames than to gain.
LEAST_ROWS_TO_COMPRESS = 20


def pack(table: pa.Table, codec: str = "zstd") -> bytes:
    options = pa.ipc.IpcWriteOptions(compression=codec if len(table) >= LEAST_ROWS_TO_COMPRESS else None)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table.combine_chunks())
    return sink.getvalue().to_pybytes()


def unpack(payload: bytes | memoryview) -> pa.Table:
    return pa.ipc.open_stream(payload).read_all()


def unpack_if_whole(payload: bytes | memoryview) -> pa.Table | None:
    try:
        return unpack(payload)
    except (pa.ArrowInvalid, OSError):
        return None
