"""Fields with a few allowed values, in their usual spellings."""

from collections.abc import Sequence
from functools import cache

import pyarrow as pa

from scoring.read import names
from scoring.read.values.cells import Cells
from scoring.texts import per_value, present

_YES = "true yes y t 1 ok success successful succeeded"
_NO = "false no n f 0 fail failed failure"
_SPELLINGS = {
    "out": "outgoing outbound o dialed dialled placed made mo egress",
    "in": "incoming inbound i received missed mt ingress",
    "answered": f"{_YES} answer completed complete connected normalclearing",
    "unanswered": "false no n 0 noanswer notanswered missed busy userbusy cancel canceled cancelled abandoned "
    "nouserresponse originatorcancel",
    "failed": "fail failure error congestion chanunavail rejected callrejected blocked denied unallocatednumber",
    "active": "inprogress ongoing up ringing live",
    "success": f"{_YES} allow allowed accepted granted pass passed",
    "failure": f"{_NO} deny denied rejected blocked error invalid locked unsuccessful",
    "approved": f"{_YES} approve accepted authorized authorised captured settled paid completed",
    "declined": f"{_NO} decline deny denied rejected refused blocked error",
    "fraud": "fraudulent true yes 1",
    "legit": "legitimate genuine notfraud false no 0",
    "nonpayment": "unpaid baddebt",
}


def read_choices(cells: Cells, choices: Sequence[str]) -> pa.Array:
    meanings = _meanings(tuple(choices))
    chosen = per_value(cells.values, lambda text: None if text[0] == "-" else meanings.get(names.key(text)))
    cells.refuse(present(cells.values) & ~present(chosen), f"is not one of {', '.join(choices)}")
    return chosen


def says_missed(directions: Cells) -> pa.Array:
    """A phone's own log has a third direction, which is also a status."""
    return per_value(directions.values, lambda text: names.key(text) == "missed", pa.bool_())


@cache
def _meanings(choices: tuple[str, ...]) -> dict[str, str]:
    return {spelling: choice for choice in choices for spelling in (choice, *_SPELLINGS.get(choice, "").split())}
