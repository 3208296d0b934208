"""Bytes to text, and text to lines."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.read import limits
from scoring.read.arrays import matches
from scoring.read.settings import check_encoding
from scoring.reading import ReadError

HEAD = 64 * 1024
"""How much of a file is looked at to tell its kind."""

_CONTROL_BYTES = bytes([*range(1, 8), *range(14, 26)])


def to_utf8(data: bytes, encoding: str | None) -> bytes:
    """With LF line ends, and without NUL, which PostgreSQL refuses."""
    text = _decode(data, encoding).encode(errors="replace").replace(b"\0", b"")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Joining exports leaves a byte-order mark at the start of each.
    if b"\xef" in text:
        text = text.replace("\ufeff".encode(), b"")
    limits.check_unpacked(len(text))
    if not text or text.isspace():
        raise ReadError("The file is empty.")
    head = text[:HEAD]
    if len(head) - len(head.translate(None, _CONTROL_BYTES)) > 8 + len(head) // 50 or head.startswith(b"%PDF-"):
        raise ReadError(
            "This is not a file of records. Give CSV, xlsx, JSON, JSON Lines or Parquet, plain or in gzip or zip. "
            "If it is text in an unusual encoding, name that with --encoding."
        )
    return text


def _decode(data: bytes, encoding: str | None) -> str:
    if encoding is None:
        from bs4 import UnicodeDammit

        # A fixed order rather than statistics, so that a name is read the same way in every file.
        return (UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "") if data else ""
    check_encoding(encoding)
    try:
        return data.decode(encoding)
    except ValueError:
        raise ReadError(f"The file is not {encoding} text. Give another --encoding, or leave it out.") from None


def split_lines(text: bytes) -> pa.Array:
    """Every line, blank ones too, so that an index is a line number less one."""
    lines = pc.split_pattern(pa.array([text], pa.large_binary()), "\n").flatten().cast(pa.binary()).view(pa.string())
    sizes = pc.binary_length(lines).to_numpy()
    longest = int(np.argmax(sizes))
    limits.check_row(int(sizes[longest]), longest + 1)
    return lines


def filled_lines(lines: pa.Array) -> np.ndarray:
    return np.flatnonzero(matches(lines, r"\S"))


def join_lines(lines: pa.Array) -> pa.Buffer:
    together = pa.ListArray.from_arrays([0, len(lines)], lines)
    return pc.binary_join(together, "\n")[0].as_buffer()
