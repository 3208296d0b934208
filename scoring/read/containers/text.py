"""Bytes to text, and text to lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.read import limits
from scoring.read.settings import check_encoding
from scoring.reading import ReadError
from scoring.texts import flags

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

HEAD = 64 * 1024
"""How much of a file is looked at to tell its kind."""

# A fixed order rather than statistics, so that a name is read the same way in every file.
_USUAL_ENCODINGS = ["utf-8", "windows-1252"]
_CONTROL_BYTES = bytes([*range(1, 8), *range(14, 26)])


def to_utf8(data: bytes, encoding: str | None) -> bytes:
    text = plain(_decode(data, encoding))
    limits.check_unpacked(len(text))
    if not text or text.isspace():
        raise ReadError("The file is empty.")
    if not is_text(text):
        raise ReadError(
            "This is not a file of records. Give CSV, xlsx, JSON, JSON Lines or Parquet, plain or in gzip or zip. "
            "If it is text in an unusual encoding, name that with --encoding."
        )
    return text


def pieces(stream: TextIO, size: int) -> Iterator[bytes]:
    """As `plain` text. Each ends where a line does, unless that line is past the limit anyway."""
    total = 0
    with _decoding(stream.encoding):
        while piece := stream.read(size):
            piece += stream.readline(limits.ROW_BYTES + 1)
            total += len(piece)
            limits.check_streamed(total)
            yield plain(piece)


def plain(characters: str) -> bytes:
    """UTF-8 with LF line ends, and without NUL, which PostgreSQL refuses."""
    text = characters.encode(errors="replace").replace(b"\0", b"")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Joining exports leaves a byte-order mark at the start of each.
    return text.replace("\ufeff".encode(), b"") if b"\xef" in text else text


def is_text(text: bytes) -> bool:
    head = text[:HEAD]
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return controls <= 8 + len(head) // 50 and not head.startswith(b"%PDF-")


def storable_name(name: str) -> str:
    return name.encode(errors="replace").decode().replace("\0", "")


def encoding_shown(head: bytes) -> str:
    """By the start of a file that is too large to decode at once."""
    # Beside a line's end, and at an even place, neither UTF-8 nor UTF-16 is cut within a character.
    end = max(head.rfind(b"\n"), head.rfind(b"\r"))
    return _unicode(head[: end + end % 2] if end > 0 else head).original_encoding or "utf-8"


@contextmanager
def _decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise ReadError(
            f"The file is not {encoding} text throughout. Name its encoding with --encoding, such as cp1252 or utf-8."
        ) from None


def _decode(data: bytes, encoding: str | None) -> str:
    if encoding is None:
        return (_unicode(data).unicode_markup or "") if data else ""
    check_encoding(encoding)
    with _decoding(encoding):
        return data.decode(encoding)


def _unicode(data: bytes) -> "UnicodeDammit":
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=_USUAL_ENCODINGS)


def split_lines(text: bytes, lines_before: int = 0) -> pa.Array:
    """Every line, blank ones too, so that an index is a line number less one."""
    lines = pc.split_pattern(pa.array([text], pa.large_binary()), "\n").flatten().cast(pa.binary()).view(pa.string())
    sizes = pc.binary_length(lines).to_numpy()
    longest = int(np.argmax(sizes))
    limits.check_row(int(sizes[longest]), lines_before + longest + 1)
    return lines


def filled_lines(lines: pa.Array) -> np.ndarray:
    return np.flatnonzero((pc.binary_length(lines).to_numpy() > 0) & ~flags(pc.ascii_is_space(lines)))


def lines_at(lines: pa.Array, indices: np.ndarray) -> pa.Array:
    """`indices` are ascending. As a rule they have no gap, and nothing need be copied."""
    if len(indices) and indices[-1] - indices[0] == len(indices) - 1:
        return lines[indices[0] : indices[-1] + 1]
    return lines.take(indices)


def join_lines(lines: pa.Array) -> pa.Buffer:
    together = pa.ListArray.from_arrays([0, len(lines)], lines)
    return pc.binary_join(together, "\n")[0].as_buffer()
