"""Text that names something: an account, an event, a phone number."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.read.arrays import flags, matches
from scoring.read.values.cells import Cells

LONGEST = 255


def read_identifiers(cells: Cells) -> pa.Array:
    text = cells.values
    cells.refuse(flags(pc.greater(pc.utf8_length(text), LONGEST)), f"is longer than {LONGEST} characters")
    cells.refuse(
        matches(text, r"^\+?\d(?:[.,]\d+)?[eE]\+\d{1,3}$"),
        "was shortened by a spreadsheet and has lost digits: use the original export, or format the column as text",
    )
    cells.refuse(matches(text, r"^#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|#+)$"), "is a spreadsheet's error")
    return text
