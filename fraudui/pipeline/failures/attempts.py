"""Counts the steps that never ended. A dying process can write nothing, so each step leaves a mark before it begins.

The count cannot tell a crash from a kill. It only calls for an examination, and never sets anything aside.
"""

from fraudui.pipeline.locks import stream_key
from fraudui.store import bulk


def begin(stream: str, part: int) -> int | None:
    """How many steps in a row have died before this one. None if another worker is at one now."""
    rows = bulk.fetch(
        """INSERT INTO pipeline_attempt AS last (stream, part, session, deaths)
           SELECT %(stream)s, %(part)s, pg_backend_pid(), 0 WHERE pg_try_advisory_xact_lock(%(key)s::int, %(part)s::int)
           ON CONFLICT (stream, part) DO UPDATE SET session = excluded.session, deaths = last.deaths + CASE
               WHEN last.session IS NULL OR EXISTS (SELECT FROM pg_stat_get_activity(last.session)) THEN 0 ELSE 1 END
           RETURNING deaths""",
        {"stream": stream, "part": part, "key": stream_key(stream)},
    )
    return rows[0][0] if rows else None


def end(stream: str, part: int, *, is_sound: bool) -> None:
    bulk.execute(
        """UPDATE pipeline_attempt
           SET session = nullif(session, pg_backend_pid()), deaths = CASE WHEN %s THEN 0 ELSE deaths END
           WHERE stream = %s AND part = %s""",
        [is_sound, stream, part],
    )
