"""Times as seconds since 1970, for the formats that must do sums with them. NaN is a time that is not known."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import NEVER, SECOND
from scoring.reading import ReadError, Reading
from scoring.streams import TIMESTAMP
from scoring.texts import only


def readings(text: pa.Array, reading: Reading, zone: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The earlier and the later meaning of each time. They differ in the hour that the autumn clock change repeats."""
    # The reader imports the formats, so it cannot be imported until they are.
    from scoring.read.values.cells import Causes, Cells, clean
    from scoring.read.values.times import Calendar, read_times
    from scoring.read.values.zones import require_zone

    unknown = np.full(len(text), np.nan)
    if text.null_count == len(text):
        return unknown, unknown
    calendar = Calendar(require_zone(zone) if zone else None, reading.date_order)
    causes = Causes(np.arange(len(text)))
    try:
        times = read_times(Cells("", clean(text), causes), calendar)
    except ReadError:
        # The format hands the text on instead, and the reader then says what is missing, with the right line.
        return unknown, unknown
    known = causes.is_sound & (times.earlier != NEVER)
    return np.where(known, times.earlier / SECOND, np.nan), np.where(known, times.later / SECOND, np.nan)


def seconds(text: pa.Array, reading: Reading, zone: str | None = None) -> np.ndarray:
    earlier, later = readings(text, reading, reading.timezone or zone)
    return np.where(earlier == later, earlier, np.nan)


def first_known(*candidates: np.ndarray) -> np.ndarray:
    best = candidates[0]
    for candidate in candidates[1:]:
        best = np.where(np.isnan(best), candidate, best)
    return best


def time_column(times: np.ndarray, otherwise: pa.Array | None = None) -> pa.Array:
    """Where a time is not known, the text `otherwise` is left for the reader to settle, or to reject by name."""
    unknown = ~(np.abs(times) < 1e12)
    micros = pa.array(np.round(np.where(unknown, 0, times) * SECOND).astype(np.int64), mask=unknown)
    if otherwise is None or only(unknown, otherwise).null_count == len(times):
        return micros.cast(TIMESTAMP)
    return pc.coalesce(micros.cast(TIMESTAMP).cast(pa.string()), otherwise)
