"""Asterisk writes times with no zone. But a channel's id holds the second it began in UTC, which gives the offset."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.cells import numbers
from scoring.formats.times import readings, seconds
from scoring.reading import Reading
from scoring.texts import distinct, matches, only

QUARTER_HOUR, HOUR, DAY = 900, 3600, 86400
SLACK = 5
"""How many seconds after its channel a record may start."""
REACH = 3 * DAY
"""How far from an id its offset is trusted. The clocks may have changed in between."""
UNDATED = "no call id near this row shows its time zone: name the zone with --timezone"


@dataclass(frozen=True)
class Starts:
    times: np.ndarray
    """Seconds since 1970, or NaN where that is left to the reader."""
    causes: pa.Array | None = None
    warnings: tuple[str, ...] = ()


def id_epochs(ids: pa.Array) -> np.ndarray:
    """An id is [system name-]epoch.counter, unless whoever started the call chose another."""
    ids = only(matches(ids, r"(?:.+-)?\d{10}\.\d+"), ids)
    return numbers(pc.utf8_slice_codeunits(pc.ascii_rtrim(ids, "0123456789"), -11, -1))


def starts(text: pa.Array, ids: pa.Array, reading: Reading) -> Starts:
    epochs = id_epochs(ids)
    if reading.timezone:
        return _in_stated_zone(text, epochs, reading)
    return _by_ids(seconds(text, reading, "UTC"), epochs, ids) or Starts(seconds(text, reading))


def _in_stated_zone(text: pa.Array, epochs: np.ndarray, reading: Reading) -> Starts:
    earlier, later = readings(text, reading, reading.timezone)
    errors = _offsets(earlier, epochs)
    times = np.select([(earlier == later) | (errors == 0), _offsets(later, epochs) == 0], [earlier, later], np.nan)
    errors = errors[~np.isnan(errors) & (earlier == later)]
    if np.count_nonzero(errors) * 2 <= len(errors) or len(errors) * 2 < np.count_nonzero(~np.isnan(epochs)):
        return Starts(times)
    error = np.median(errors[errors != 0]) / HOUR
    warning = (
        f"Read as {reading.timezone}, these calls start {abs(error):g} h {'later' if error > 0 else 'earlier'} than "
        "their ids say. Check --timezone against usegmtime in cdr.conf, or leave it out."
    )
    return Starts(times, warnings=(warning,))


def _by_ids(clock: np.ndarray, epochs: np.ndarray, ids: pa.Array) -> Starts | None:
    offsets = _by_channel(_offsets(clock, epochs), ids)
    shown = ~np.isnan(offsets)
    if not shown.any():
        return None
    values, counts = np.unique(offsets[shown], return_counts=True)
    shown &= np.isin(offsets - values[np.argmax(counts)], (-HOUR, 0, HOUR))
    rows = np.flatnonzero(shown)
    rows = rows[np.argsort(epochs[rows], kind="stable")]
    if len(rows) * 2 < np.count_nonzero(~np.isnan(epochs)) or not _is_one_zone(offsets[rows], epochs[rows]):
        return None
    # The other rows take the offset of the nearest call that shows one.
    rows = rows[np.argsort(clock[rows], kind="stable")]
    nearest = rows[np.searchsorted((clock[rows[1:]] + clock[rows[:-1]]) / 2, clock)]
    far = ~shown & (np.abs(clock - clock[nearest]) > REACH)
    if far.mean() > 0.1:
        return None
    return Starts(clock - np.where(shown, offsets, offsets[nearest]), causes=pc.if_else(far, UNDATED, None))


def _offsets(clock: np.ndarray, epochs: np.ndarray) -> np.ndarray:
    """NaN where the two differ by anything other than a zone's offset."""
    offsets = np.round((clock - epochs) / QUARTER_HOUR) * QUARTER_HOUR
    lag = clock - epochs - offsets
    return np.where((lag >= -1) & (lag <= SLACK) & (np.abs(offsets) <= 14 * HOUR), offsets, np.nan)


def _by_channel(offsets: np.ndarray, ids: pa.Array) -> np.ndarray:
    """The least for each channel, since a transfer made a quarter of an hour in looks like another zone."""
    channels, places = distinct(ids.fill_null(""))
    least = np.full(len(channels), np.nan)
    np.fmin.at(least, places.to_numpy(), offsets)
    return least[places.to_numpy()]


def _is_one_zone(offsets: np.ndarray, epochs: np.ndarray) -> bool:
    """A zone has two offsets at most, and keeps each for weeks."""
    changes = epochs[1:][np.diff(offsets) != 0]
    return len(np.unique(offsets)) <= 2 and bool((np.diff(changes) > 20 * DAY).all())
