"""An open watched file."""

import io
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from django.utils.crypto import salted_hmac

from fraudui.ingest.watch.boundaries import whole_records
from scoring.read import limits
from scoring.read.containers import archives

DIGESTED = 2**20
OPENING, LATEST = 2**15, 2**16


class Content:
    """As long as the file was when this was made. Gzip is unpacked, so that a rotated log is known again."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        stat = os.fstat(file.fileno())
        self.path, self.file, self.size = path, file, stat.st_size
        self.inode, self.written = str(stat.st_ino), datetime.fromtimestamp(stat.st_mtime, UTC)
        self.head = self.read(0, limits.ROW_BYTES)

    @property
    def is_packed(self) -> bool:
        return self.head.startswith(archives.GZIP)

    def unpack(self) -> None:
        data = archives.gunzip(self.whole())
        self.file, self.size, self.head = io.BytesIO(data), len(data), data[: limits.ROW_BYTES]

    def whole(self) -> bytes:
        limits.check_file(self.size)
        return self.read(0, self.size)

    def read(self, start: int, end: int) -> bytes:
        self.file.seek(start)
        return self.file.read(max(0, min(end, self.size) - start))

    def digest(self, offset: int) -> str:
        """Keyed, since a plain hash of a short file would give its card numbers away."""
        ends = self.head[:offset] + self.read(max(len(self.head), offset - DIGESTED), offset)
        return salted_hmac("fraudui.watch", ends, algorithm="sha256").hexdigest()

    def context(self, offset: int) -> bytes:
        """The file's first records, and the last ones before the offset."""
        if offset <= OPENING + LATEST:
            return self.read(0, offset)
        opening, latest = self.head[:OPENING], self.read(offset - LATEST, offset)
        return opening[: whole_records(opening, self.head)] + latest.partition(b"\n")[2]
