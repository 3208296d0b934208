"""Reads a file from disk a piece at a time, where it is large and its kind allows that."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

import pyarrow as pa

from scoring.read import limits
from scoring.read.ahead import one_ahead
from scoring.read.containers import archives, delimited, json_text, parquet, text
from scoring.read.containers.archives import Opener
from scoring.read.containers.rows import with_optional_columns
from scoring.read.loading import WITH_OWN_COLUMNS, load, masked, masked_errors, naming_member
from scoring.read.raw_file import RawFile
from scoring.read.settings import check_encoding
from scoring.reading import Masking, ReadError

PIECE_BYTES = 16_000_000


def open_path(path: Path, masking: Masking, encoding: str | None = None) -> Iterator[RawFile]:
    """The same rows as `load` gives."""
    name = text.storable_name(path.name)
    with masked_errors(masking):
        try:
            for member, opener in archives.members_on_disk(path, name):
                with naming_member(member, name):
                    files = _open(member, opener, masking, encoding)
                yield from files
        except OSError as error:
            raise ReadError(f"Cannot read {path}: {error.strerror}.") from None


def _open(name: str, opener: Opener, masking: Masking, encoding: str | None) -> list[RawFile]:
    with _opened(opener) as stream:
        head = stream.read(PIECE_BYTES)
        if parquet.recognises(head) and isinstance(stream, io.BufferedReader):
            return [_gather(name, parquet.read_pieces(stream), masking)]
        own_encoding = _encoding_of_lines(head, encoding) if len(head) == PIECE_BYTES else None
        if own_encoding is None:
            data = archives.drain(stream, head)
            return [RawFile(raw.name, [raw.rows]) for raw in load(data, name, masking, encoding)]
    return [_read_text(name, opener, own_encoding, masking)]


@contextmanager
def _opened(opener: Opener) -> Iterator[IO[bytes]]:
    with opener() as stream, nullcontext() if isinstance(stream, io.BufferedReader) else archives.whole_archive():
        yield stream


def _encoding_of_lines(head: bytes, stated: str | None) -> str | None:
    """None unless the file is text with a record on each line."""
    if head.startswith((archives.GZIP, *archives.ZIP, archives.OLD_OFFICE)) or parquet.recognises(head):
        return None
    check_encoding(stated)
    encoding = stated or text.encoding_shown(head)
    opening = text.plain(head[: 2 * limits.ROW_BYTES].decode(encoding, "replace"))
    return encoding if _is_a_record_a_line(opening) else None


def _is_a_record_a_line(opening: bytes) -> bool:
    if not opening.strip() or not text.is_text(opening):
        return False
    return json_text.is_an_object_a_line(opening) or not any(each.recognises(opening) for each in WITH_OWN_COLUMNS)


def _read_text(name: str, opener: Opener, encoding: str, masking: Masking) -> RawFile:
    with _opened(opener) as stream:
        pieces = text.pieces(io.TextIOWrapper(stream, encoding), PIECE_BYTES)
        first = next(pieces)
        if json_text.is_an_object_a_line(first):
            return _gather(name, map(with_optional_columns, json_text.read_pieces(chain([first], pieces))), masking)
        return _gather(name, delimited.read_pieces(chain([first], pieces)), masking)


def _gather(name: str, tables: Iterator[pa.Table], masking: Masking) -> RawFile:
    with closing(one_ahead(tables)) as read:
        raws = (masked(name, table, masking) for table in read)
        first = next(raws)
        return RawFile(first.name, (raw.rows for raw in chain([first], raws)))
