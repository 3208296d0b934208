"""From a file's bytes to its rows as masked text. The content says what kind of file it is; the name does not."""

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
from scoring.read.containers.text import to_utf8
from scoring.read.masking import mask, mask_text
from scoring.reading import Masking, RawTable, ReadError


def load(data: bytes, name: str, masking: Masking, encoding: str | None = None) -> list[RawTable]:
    """One table for a file, and one for each file in a zip archive."""
    limits.check_file(len(data))
    name = name.encode(errors="replace").decode().replace("\0", "")
    tables = []
    try:
        for member, content in archives.unpack(data, name):
            try:
                rows = _read(content, encoding)
            except ReadError as error:
                raise error if member == name else type(error)(f"{member}: {error}") from None
            tables.append(mask(RawTable(member, without_blank_rows(rows)), masking))
    except ReadError as error:
        # A library's message can quote the file.
        raise type(error)(mask_text(str(error), masking)) from None
    return tables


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
    for container in (json_text, radius_detail, keycloak_log, channel_list):
        if container.recognises(text):
            return with_optional_columns(container.read(text))
    return delimited.read(text)
