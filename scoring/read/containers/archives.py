"""Unpacks gzip and zip, counting the bytes as they come, since an archive can lie about its size."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from scoring.read import limits
from scoring.reading import ReadError, TooLarge

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
GZIP = b"\x1f\x8b"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_STEP = 16 * 1024 * 1024
_DAMAGE = (OSError, EOFError, ValueError, OverflowError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


def unpack(data: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file. Anything that is not an archive is one file."""
    with _whole_archive():
        yield from _Unpacker().files(data, name, depth=0)


def gunzip(data: bytes) -> bytes:
    with _whole_archive():
        return _Unpacker().gunzip(data)


@contextmanager
def _whole_archive() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ReadError(f"The archive cannot be unpacked: {error}. Was it copied whole?") from None


class _Unpacker:
    def __init__(self) -> None:
        self.size = 0
        self.count = 0

    def files(self, data: bytes, name: str, depth: int) -> Iterator[tuple[str, bytes]]:
        if not data.startswith((GZIP, *ZIP)):
            yield name, data
        elif depth == limits.ARCHIVE_DEPTH:
            raise TooLarge(f"The file has archives more than {limits.ARCHIVE_DEPTH} deep. Unpack it first.")
        elif data.startswith(GZIP):
            yield from self.files(self.gunzip(data), name, depth + 1)
        else:
            yield from self._zipped(data, name, depth)

    def gunzip(self, data: bytes) -> bytes:
        return self._drain(gzip.GzipFile(fileobj=io.BytesIO(data)))

    def _zipped(self, data: bytes, name: str, depth: int) -> Iterator[tuple[str, bytes]]:
        archive = zipfile.ZipFile(io.BytesIO(data))
        limits.check_unpacked(self.size + sum(member.file_size for member in archive.infolist()))
        if not _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            yield name, data
            return
        members = [member for member in archive.infolist() if member.file_size and not _is_clutter(member.filename)]
        self.count += len(members)
        if self.count > limits.ARCHIVE_FILES:
            raise TooLarge(f"The archive holds more than the limit of {limits.ARCHIVE_FILES:,} files. Split it.")
        if not members:
            raise ReadError("The archive holds no files.")
        for member in members:
            if member.flag_bits & 1:
                raise ReadError("The archive needs a password. Unpack it first.")
            yield from self.files(self._drain(archive.open(member)), f"{name}/{member.filename}", depth + 1)

    def _drain(self, stream: IO[bytes] | gzip.GzipFile) -> bytes:
        content = io.BytesIO()
        while piece := stream.read(_STEP):
            self.size += content.write(piece)
            limits.check_unpacked(self.size)
        return content.getvalue()


def _is_clutter(name: str) -> bool:
    """What macOS and Windows add to a folder."""
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db") for part in PurePosixPath(name).parts)
