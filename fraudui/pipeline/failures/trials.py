"""Finding the part of a batch that fails, by trials that are always rolled back."""

import traceback
import zlib
from collections.abc import Callable, Hashable

import numpy as np
from django.db import InterfaceError, connection, transaction

from fraudui.pipeline.failures.crashes import Crash, witnessed
from fraudui.stack.outage import is_outage
from scoring.stored import OtherFormat

MOST_TRIALS = 200
"""Enough for six faulty records among 50,000. Where everything fails, more would only take time."""


def is_own_fault(error: Exception) -> bool:
    """False where any other batch would have failed too, or a later try may not."""
    return not (is_outage(error) or isinstance(error, (InterfaceError, OSError, OtherFormat)))


def failure_of(piece: Hashable, work: Callable[[], object]) -> Exception | None:
    """`piece` names the work, so that a later process knows it if it kills this one. Mended work needs a new name."""
    try:
        with witnessed(piece), transaction.atomic():
            work()
            connection.check_constraints()  # as a commit would
            transaction.set_rollback(True)
    except Exception as error:
        if not is_own_fault(error):
            raise
        return error
    return None


def faulty_rows(piece: Hashable, groups: np.ndarray, work: Callable[[np.ndarray], object]) -> np.ndarray:
    """`work` takes a mask of rows, and has failed on all of them. Rows of one group stay together."""
    distinct = np.unique(groups)
    suspects, faulty, trials = np.array_split(distinct, 2), np.zeros(len(groups), bool), 0
    while suspects:
        rows = np.isin(groups, part := suspects.pop())
        trials += 1
        if len(part) and failure_of((piece, zlib.crc32(rows.tobytes())), lambda: work(rows)):  # noqa: B023
            if len(part) == 1 or trials > MOST_TRIALS:
                faulty |= rows
            else:
                suspects += np.array_split(part, 2)
    # Rows that only fail together, as when memory runs out, are parted. The next step tests what stays.
    return faulty if faulty.any() else np.isin(groups, distinct[len(distinct) // 2 :])


def cause_of(error: Exception) -> str:
    """The error's type, and the last place in our own code that it passed."""
    if isinstance(error, Crash):
        return str(error)
    frames = traceback.walk_tb(error.__traceback__)
    places = [f"{frame.f_globals.get('__name__')}, line {line}" for frame, line in frames]
    ours = [place for place in places if place.startswith(("fraudui.", "scoring."))]
    return f"{type(error).__name__} in {ours[-1]}"
