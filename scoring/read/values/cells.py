"""A column on its way to being read, and the rows set aside so far."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import whole
from scoring.texts import characters, flags, rewrite, trimmed, without

# How databases and people write that there is no value. NA is not here: it is Namibia.
_NOTHING = ("", "NULL", "null", "\\N", "N/A", "n/a", "-")
_LONGEST_QUOTED = 60


class Causes:
    """Why rows are set aside. A row keeps the first cause found."""

    def __init__(self, lines: np.ndarray) -> None:
        self.lines = lines
        self.is_sound = np.ones(len(lines), np.bool_)
        self.by_row: dict[int, str] = {}

    def add(self, where: np.ndarray, cause: str | pa.Array) -> None:
        """`cause` is one for all, or an array with one for each row."""
        chosen = self.claim(where)
        texts = [cause] * len(chosen) if isinstance(cause, str) else cause.take(chosen).to_pylist()
        self.by_row.update(zip(chosen.tolist(), texts, strict=True))

    def claim(self, where: np.ndarray) -> np.ndarray:
        chosen = np.flatnonzero(where & self.is_sound)
        self.is_sound[chosen] = False
        return chosen


@dataclass(frozen=True)
class Cells:
    column: str
    values: pa.Array
    """Clean text, unless a format has already given them their type."""
    causes: Causes

    def refuse(self, where: np.ndarray, why: str) -> None:
        for row in self.causes.claim(where).tolist():
            self.causes.by_row[row] = f"{self._quote(row)} {why}"

    def example(self, where: np.ndarray) -> str:
        """The first such cell, to begin a message about the whole file."""
        row = int(np.argmax(where))
        return f"Line {self.causes.lines[row]}: {self._quote(row)}"

    def _quote(self, row: int) -> str:
        value = str(self.values[row])
        shown = value if len(value) <= _LONGEST_QUOTED else value[:_LONGEST_QUOTED] + "…"
        return f"{self.column} {shown!r}"


def clean(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Trimmed text, null where there is none, and with one spelling for each accented letter."""
    text = whole(values if values.type == pa.string() else values.cast(pa.string()))
    written = characters(text)
    if not written.isascii():
        text = rewrite(text, flags(pc.invert(pc.string_is_ascii(text))), _composed)
    text = trimmed(text)
    if b"=" in written:
        # Spreadsheets are given ="007" so that they keep the zeros.
        text = rewrite(text, flags(pc.starts_with(text, '="')), lambda value: value[2:].removesuffix('"'))
    return without(text, _NOTHING)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip().strip("\u200b\u200e\u200f\u202a\u202c")
