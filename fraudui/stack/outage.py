"""Telling a database that is away or full, where trying again will help, from a fault of ours, where it will not."""

import psycopg

# Lost connection, deadlock, out of disk or memory, shut-down, and I/O error.
PASSING_CLASSES = ("08", "40", "53", "57", "58")
# The server ended a session that it took for frozen.
SILENT_TOO_LONG = "25P03"


def database_error(error: BaseException | None) -> psycopg.Error | None:
    """Django wraps the driver's errors, except during COPY."""
    return next((each for each in (error, error and error.__cause__) if isinstance(each, psycopg.Error)), None)


def is_outage(error: BaseException | None) -> bool:
    cause = database_error(error)
    if cause and cause.sqlstate == SILENT_TOO_LONG:
        return True
    return isinstance(cause, psycopg.OperationalError) and (cause.sqlstate or "08")[:2] in PASSING_CLASSES


def is_conflict(error: BaseException | None) -> bool:
    """A deadlock, which the other transaction has won."""
    return isinstance(database_error(error), psycopg.errors.DeadlockDetected | psycopg.errors.SerializationFailure)
