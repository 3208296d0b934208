"""Tells the forms of JSON apart."""

import base64
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import unquote_to_bytes

import pyarrow as pa

from scoring.read import limits
from scoring.read.containers import json_documents, json_records, rows
from scoring.read.containers.text import filled_lines, lines_at, split_lines, to_utf8
from scoring.reading import ReadError

_OPENING = re.compile(rb'\s*(?:\{|\[\s*(?:[\[\]{"]|null|$|\d+\s*[,\]]))')
_FORM_POST = re.compile(rb"cdr=(?:%7[bB]|\{|ey|ew)")
_FIRST_LINES = re.compile(rb"(?:\s*[^\n]+){0,20}")


def recognises(text: bytes) -> bool:
    return bool(_OPENING.match(text) or _FORM_POST.match(text)) or is_an_object_a_line(text)


def read(text: bytes) -> pa.Table:
    if _FORM_POST.match(text):
        text = _form_value(text.removeprefix(b"cdr=").strip())
    if is_an_object_a_line(text):
        return next(read_pieces([text]))
    with _within_depth():
        return rows.with_point_decimals(json_records.read(*json_documents.split(text), shape={}))


def read_pieces(pieces: Iterable[bytes]) -> Iterator[pa.Table]:
    """JSON Lines, in pieces that end where a line does."""
    shape: json_records.Shape = {}
    lines_before = 0
    for piece in pieces:
        lines = split_lines(piece, lines_before)
        filled = filled_lines(lines)
        with _within_depth():
            table = json_records.read(lines_at(lines, filled), lines_before + filled + 1, shape)
        yield rows.with_point_decimals(table)
        lines_before += len(lines) - 1


@contextmanager
def _within_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise limits.too_deep() from None


def is_an_object_a_line(text: bytes) -> bool:
    """By most of the first lines, since the very first may be the damaged one."""
    opening = _FIRST_LINES.match(text)
    lines = [line.strip() for line in (opening[0] if opening else b"").split(b"\n") if line.strip()]
    objects = [line for line in lines if line.startswith(b"{") and line.endswith(b"}")]
    if len(lines) < 2 or 2 * len(objects) < len(lines) or lines[0].startswith(b"["):
        return False
    try:
        return json_documents.page_key(json_records.CHECKER.decode(objects[0].decode())) is None
    except (ValueError, RecursionError):
        return True


def _form_value(value: bytes) -> bytes:
    """FreeSWITCH posts its document as it is, URL-encoded or in base64. It never writes a space as a plus."""
    if value.startswith(b"{"):
        return value
    value = unquote_to_bytes(value)
    try:
        return to_utf8(value if value.startswith(b"{") else base64.b64decode(value + b"=="), None)
    except ValueError:
        raise ReadError("The cdr= field is neither URL-encoded JSON nor base64.") from None
