"""Unpacks gzip and zip, counting the bytes as they come, since an archive can lie about its size."""

import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeAlias

from scoring.read import limits
from scoring.reading import ReadError, TooLarge

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
GZIP = b"\x1f\x8b"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_STEP = 16 * 1024 * 1024
_DAMAGE = (OSError, EOFError, ValueError, OverflowError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

Opener: TypeAlias = Callable[[], Any]
"""Gives a binary stream, from its start each time."""


def unpack(data: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file. Anything that is not an archive is one file."""
    with whole_archive():
        yield from _Unpacker().files(data, name, depth=0)


def gunzip(data: bytes) -> bytes:
    with whole_archive():
        return _Unpacker().gunzip(data)


def members_on_disk(path: Path, name: str) -> Iterator[tuple[str, Opener]]:
    """Opens the outermost archive, if there is one, without unpacking anything yet."""
    limits.check_streamed(path.stat().st_size)
    if not path.is_file():
        # A pipe can be read only once.
        with path.open("rb") as pipe:
            yield name, partial(io.BytesIO, drain(pipe))
        return
    with path.open("rb") as file:
        mark = file.read(4)
    if mark.startswith(ZIP):
        with whole_archive(), zipfile.ZipFile(path) as archive:
            limits.check_streamed(sum(member.file_size for member in archive.infolist()))
            if not _is_workbook(archive):
                for member in _members(archive, limits.ARCHIVE_FILES):
                    yield f"{name}/{member.filename}", partial(archive.open, member)
                return
    yield name, partial(gzip.open if mark.startswith(GZIP) else open, path, "rb")


def drain(stream: IO[bytes], head: bytes = b"") -> bytes:
    """`head` has been read from the stream already."""
    if isinstance(stream, io.BufferedReader):
        limits.check_file(os.fstat(stream.fileno()).st_size)
    return _Unpacker().drain(stream, head)


@contextmanager
def whole_archive() -> Iterator[None]:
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
        return self.drain(gzip.GzipFile(fileobj=io.BytesIO(data)))

    def _zipped(self, data: bytes, name: str, depth: int) -> Iterator[tuple[str, bytes]]:
        archive = zipfile.ZipFile(io.BytesIO(data))
        limits.check_unpacked(self.size + sum(member.file_size for member in archive.infolist()))
        if _is_workbook(archive):
            yield name, data
            return
        members = _members(archive, limits.ARCHIVE_FILES - self.count)
        self.count += len(members)
        for member in members:
            yield from self.files(self.drain(archive.open(member)), f"{name}/{member.filename}", depth + 1)

    def drain(self, stream: IO[bytes] | gzip.GzipFile, head: bytes = b"") -> bytes:
        content = io.BytesIO()
        self.size += content.write(head)
        while piece := stream.read(_STEP):
            self.size += content.write(piece)
            limits.check_unpacked(self.size)
        return content.getvalue()


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())


def _members(archive: zipfile.ZipFile, most: int) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if member.file_size and not _is_clutter(member.filename)]
    if len(members) > most:
        raise TooLarge(f"The archive holds more than the limit of {limits.ARCHIVE_FILES:,} files. Split it.")
    if not members:
        raise ReadError("The archive holds no files.")
    if any(member.flag_bits & 1 for member in members):
        raise ReadError("The archive needs a password. Unpack it first.")
    return members


def _is_clutter(name: str) -> bool:
    """What macOS and Windows add to a folder."""
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db") for part in PurePosixPath(name).parts)
