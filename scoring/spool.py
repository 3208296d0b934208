"""Tables put aside on disk, so that memory need not hold a whole file."""

import io
import os
import tempfile
import weakref
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import pyarrow as pa

from scoring.reading import ReadError

Fetch: TypeAlias = Callable[[], pa.Table]

_WRITING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_READING = pa.ipc.IpcReadOptions(use_threads=False)


class Spool:
    """One temporary file. It has no name, so it goes with the process however that ends."""

    def __init__(self) -> None:
        self._file: io.FileIO | None = None

    def put(self, table: pa.Table) -> Fetch:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema, options=_WRITING) as writer:
            writer.write_table(table.combine_chunks())
        data = sink.getvalue()
        try:
            file = self._open()
            offset, written = file.tell(), 0
            while written < len(data):
                written += file.write(data[written:])
        except OSError as error:
            raise ReadError(
                f"Cannot write to the temporary folder: {error.strerror}. "
                "Set TMPDIR to a folder with room for about twice the unpacked file."
            ) from None
        return partial(self._get, offset, len(data))

    def _get(self, offset: int, size: int) -> pa.Table:
        data = os.pread(self._open().fileno(), size, offset)
        return pa.ipc.open_stream(data, options=_READING).read_all()

    def _open(self) -> io.FileIO:
        if self._file is None:
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        return self._file
