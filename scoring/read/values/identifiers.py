"""Text that names something: an account, an event, a phone number."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.read.values.cells import Cells
from scoring.texts import characters, contains, flags, has_any, rewrite, sizes

LONGEST = 255

_SHORTENED = r"^\+?\d(?:[.,]\d+)?[eE]\+\d{1,3}$"
_ERROR = r"^#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|#+)$"
_FORMATTED = r"^[1-9](?:\d*\.00?|\d{0,2}(?:,\d{3}){2,}(?:\.00?)?)$"


def read_identifiers(cells: Cells, may_be_formatted: bool = True) -> pa.Array:
    """A number that was `formatted` as a quantity, 1001.0 or 447,700,900,123, gets its plain digits back."""
    text = cells.values
    if (sizes(text) > LONGEST).any():
        cells.refuse(flags(pc.greater(pc.utf8_length(text), LONGEST)), f"is longer than {LONGEST} characters")
    if not _may_be_spoilt(characters(text)) or not contains(text, f"{_SHORTENED}|{_ERROR}|{_FORMATTED}").any():
        return text
    cells.refuse(
        contains(text, _SHORTENED),
        "was shortened by a spreadsheet and has lost digits: use the original export, or format the column as text",
    )
    cells.refuse(contains(text, _ERROR), "is a spreadsheet's error")
    if not may_be_formatted:
        return text
    return rewrite(text, contains(text, _FORMATTED), lambda value: value.partition(".")[0].replace(",", ""))


def _may_be_spoilt(written: bytes) -> bool:
    return has_any(written, b"#.,") or (b"+" in written and has_any(written, b"eE"))
