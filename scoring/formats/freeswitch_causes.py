"""FreeSWITCH says why a leg ended, and separately whether it was answered."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import among

RANG_OR_BUSY = (
    "NORMAL_CLEARING",
    "USER_BUSY",
    "NO_ANSWER",
    "NO_USER_RESPONSE",
    "ORIGINATOR_CANCEL",
    "LOSE_RACE",
    "PICKED_OFF",
    "ALLOTTED_TIMEOUT",
    "BLIND_TRANSFER",
    "ATTENDED_TRANSFER",
)


def statuses(answer: pa.Array, cause: pa.Array) -> pa.Array:
    return pc.if_else(answer.is_valid(), "answered", pc.if_else(among(cause, RANG_OR_BUSY), "unanswered", "failed"))
