"""Numbers with a decimal point or a decimal comma, and any usual thousands separator."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.read.values.cells import Cells
from scoring.reading import ReadError
from scoring.texts import NO_TEXT, characters, contains, has_any, only, per_value

AMBIGUOUS = r"^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}\D*$"
"""1.234 and 1,234 are each a little over one in some countries, and over a thousand in others."""

_PLAIN = r"^-?\d{1,18}(?:\.\d{1,30})?$"


def _shows(mark: str, other: str) -> str:
    """Text that is a number only if `mark` is the decimal mark."""
    as_decimal = rf"[{mark}](?:\d{{1,2}}|\d{{4,}})|(?:\b0|\d{{4}}|\d[{other} ']\d{{3}})[{mark}]\d{{3}}"
    return rf"^[^:]*(?:{as_decimal}|\d[{other}]\d{{2,3}}[{other}]\d{{3}})[^\d:]*$"


def _written_with(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other} ']\d{{2,3}})*[{other} ']\d{{3}}"
    return re.compile(rf"(?P<whole>{grouped}|\d*)(?:[{mark}](?P<part>\d*))?(?P<power>[eE][-+]?\d{{1,3}})?", re.ASCII)


_EVIDENCE = {".": _shows(".", ","), ",": _shows(",", ".")}
_NUMBER = {".": _written_with(".", ","), ",": _written_with(",", ".")}


@dataclass(frozen=True)
class Decimals:
    """What is known of a file's decimal mark, apart from the column in hand."""

    stated: str | None = None
    usual: str | None = None
    """The mark that the kind of file uses."""
    neighbours: Sequence[pa.Array] = ()
    """The file's other columns of numbers."""

    def mark(self, cells: Cells) -> str | None:
        """None where every value speaks for itself."""
        if self.stated:
            return self.stated
        if not has_any(characters(cells.values), b".,"):
            return None
        unclear = contains(cells.values, AMBIGUOUS) & cells.causes.is_sound
        if not unclear.any():
            return None
        shown = _marks_shown([cells.values]) or _marks_shown(self.neighbours)
        if len(shown) == 1:
            return shown[0]
        if self.usual and not (unclear & contains(cells.values, ",")).any():
            return self.usual
        raise ReadError(
            f"{cells.example(unclear)} could have decimals or thousands, and the file does not show which. "
            "Name its decimal mark with --decimal . or --decimal ,"
        )


def read_numbers(text: pa.Array, mark: str | None, convert: Callable[[str], float | None]) -> np.ndarray:
    """Plain numbers are cast together, and `convert` gets each distinct other value. NaN where there is none."""
    plain = pa.array(contains(text, r"^-?\d{1,18}$" if mark == "," else _PLAIN))
    numbers = only(plain, text).cast(pa.float64())
    if plain.true_count + text.null_count < len(text):
        others = per_value(pc.if_else(plain, NO_TEXT, text), lambda value: convert(_plainly(value)), pa.float64())
        numbers = pc.coalesce(numbers, others)
    return numbers.to_numpy(zero_copy_only=False)


def to_number(text: str, mark: str | None) -> float | None:
    """An unsigned number, or None."""
    for each in mark or ".,":
        found = _NUMBER[each].fullmatch(text)
        if found and (found["whole"] or found["part"]):
            whole = re.sub(r"\D", "", found["whole"])
            return float(f"{whole}.{found['part'] or 0}{found['power'] or ''}")
    return None


def _plainly(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2212", "-").replace("\u2019", "'") if len(text) < 80 else ""


def _marks_shown(columns: Sequence[pa.Array]) -> list[str]:
    return [mark for mark, pattern in _EVIDENCE.items() if any(contains(text, pattern).any() for text in columns)]
