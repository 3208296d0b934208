"""From a file's bytes to its rows as masked text. The content says what kind of file it is; the name does not."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from scoring.read import limits
from scoring.read.containers import (
    archives,
    channel_list,
    delimited,
    json_text,
    keycloak_log,
    parquet,
    radius_detail,
    workbook,
)
from scoring.read.containers.rows import with_optional_columns, without_blank_rows
from scoring.read.containers.text import storable_name, to_utf8
from scoring.read.masking import mask, mask_text
from scoring.reading import Masking, RawTable, ReadError

WITH_OWN_COLUMNS = (json_text, radius_detail, keycloak_log, channel_list)
"""The kinds of text in which each record names its columns."""


def load(data: bytes, name: str, masking: Masking, encoding: str | None = None) -> list[RawTable]:
    """One table for a file, and one for each file in a zip archive."""
    limits.check_file(len(data))
    name, tables = storable_name(name), []
    with masked_errors(masking):
        for member, content in archives.unpack(data, name):
            with naming_member(member, name):
                tables.append(masked(member, _read(content, encoding), masking))
    return tables


def masked(name: str, rows: pa.Table, masking: Masking) -> RawTable:
    return mask(RawTable(name, without_blank_rows(rows)), masking)


@contextmanager
def masked_errors(masking: Masking) -> Iterator[None]:
    """A library's message can quote the file."""
    try:
        yield
    except ReadError as error:
        raise type(error)(mask_text(str(error), masking)) from None


@contextmanager
def naming_member(member: str, archive: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise error if member == archive else type(error)(f"{member}: {error}") from None


def load_path(path: str | Path, masking: Masking, encoding: str | None = None) -> list[RawTable]:
    path = Path(path)
    try:
        limits.check_file(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise ReadError(mask_text(f"Cannot read {path}: {error.strerror}.", masking)) from None
    return load(data, path.name, masking, encoding)


def _read(data: bytes, encoding: str | None) -> pa.Table:
    for binary in (parquet, workbook):
        if binary.recognises(data):
            return binary.read(data)
    text = to_utf8(data, encoding)
    for container in WITH_OWN_COLUMNS:
        if container.recognises(text):
            return with_optional_columns(container.read(text))
    return delimited.read(text)
