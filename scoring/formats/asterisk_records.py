"""Asterisk's call detail record, whichever file or protocol brought it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import SECOND
from scoring.formats.asterisk_clock import starts
from scoring.formats.asterisk_parties import parties
from scoring.formats.cells import Cells, among, joined, looked_up, numbers
from scoring.formats.format import Translation
from scoring.formats.times import first_known, readings, time_column
from scoring.reading import Reading
from scoring.texts import flags, only

DISPOSITIONS = {
    "ANSWERED": "answered",
    "NO ANSWER": "unanswered",
    "BUSY": "unanswered",
    "CANCEL": "unanswered",
    "FAILED": "failed",
    "CONGESTION": "failed",
    "UNKNOWN": "failed",
}
ROUNDING = 2
"""Times and durations are each cut to whole seconds, so sums of them can be this far out."""


def translate_records(cdr: Cells, reading: Reading, warnings: tuple[str, ...] = ()) -> Translation:
    written, disposition = cdr("start", "calldate"), pc.ascii_upper(cdr("disposition"))
    start = starts(written, cdr("uniqueid", "linkedid"), reading)
    status = pc.coalesce(looked_up(disposition, DISPOSITIONS), disposition)
    answered = among(status, ["answered"])
    clock = readings(written, reading, "UTC")[0]
    ringing = np.where(flags(answered), _ringing(cdr, clock, reading), np.nan)
    # In a repeated hour that no id settles, the reader is given the answer by the same wall clock as the start.
    unsettled = only(np.isnan(start.times), time_column(clock + ringing)).cast(pa.timestamp("us")).cast(pa.string())
    return Translation(
        parties(cdr, _calls(cdr, clock), reading.trunks)
        | {
            "time": time_column(start.times, written),
            "answer_time": time_column(start.times + ringing, unsettled),
            "duration": cdr("billsec"),
            "status": status,
        },
        causes=start.causes,
        origins={
            "account": "accountcode",
            "time": "calldate" if cdr.has("calldate") else "start",
            "number": "dst",
            "duration": "billsec",
            "status": "disposition",
        },
        warnings=warnings + start.warnings,
    )


def _ringing(cdr: Cells, clock: np.ndarray, reading: Reading) -> np.ndarray:
    """By the durations where the answer's own time is missing, or lies across a clock change."""
    counted = np.maximum(numbers(cdr("duration")) - numbers(cdr("billsec")), 0)
    stated = readings(cdr("answer"), reading, "UTC")[0] - clock
    return np.where((stated < 0) | (np.abs(stated - counted) > ROUNDING), counted, first_known(stated, counted))


def _calls(cdr: Cells, clock: np.ndarray) -> pa.Array:
    """What the rows of one channel share. `linkedid` would also join a consultation to the call on hold."""
    ids = cdr("uniqueid", "linkedid")
    if not ids.null_count:
        return ids
    channels = cdr("channel")
    begun = time_column(_channel_starts(channels, clock, numbers(cdr("duration")))).cast(pa.int64())
    return pc.coalesce(ids, joined("@", channels, pc.divide(begun, SECOND).cast(pa.string())))


def _channel_starts(channels: pa.Array, clock: np.ndarray, durations: np.ndarray) -> np.ndarray:
    """Channel names come round again after a restart, so a call is an unbroken run of rows with one name."""
    names = pc.dictionary_encode(channels.fill_null("")).indices.to_numpy()
    order = np.lexsort((clock, names))
    # Each name gets a stretch of its own on one long time line, so that one running maximum serves them all.
    begins = names[order] * 2.0**33 + np.clip(np.nan_to_num(clock[order]), 0, 2.0**32)
    reached = np.maximum.accumulate(begins + np.clip(np.nan_to_num(durations[order]), 0, 2.0**22))
    opens = np.concatenate([[True], begins[1:] > reached[:-1] + ROUNDING])
    first = np.empty(len(order), np.int64)
    first[order] = order[np.flatnonzero(opens)[np.cumsum(opens) - 1]]
    return clock[first]
