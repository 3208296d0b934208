"""Who gave how many verdicts."""

from typing import TypedDict

from django.db import connection

from fraudui.reports.scope import Scope
from scoring.streams import STREAMS


class Analyst(TypedDict):
    name: str
    verdicts: int
    fraud: int
    legit: int
    inconclusive: int
    reversed: int
    days: int
    per_day: float


class AnalystsReport(TypedDict):
    analysts: list[Analyst]


# A verdict was reversed if a reversal follows it with no other verdict in between. Reversals are few, so start there.
VERDICTS = """
    WITH undone AS (
        SELECT (SELECT max(id) FROM cases_historyentry WHERE case_id = r.case_id AND kind = 'decided' AND id < r.id) id
        FROM cases_historyentry r WHERE kind = 'reversed' AND time >= %(since)s
    ), daily AS (
        SELECT user_id, width_bucket(time, %(edges)s) AS day, details ->> 'verdict' AS verdict,
               count(*) AS given, count(*) FILTER (WHERE id IN (SELECT id FROM undone)) AS reversed
        FROM cases_historyentry
        WHERE kind = 'decided' AND time BETWEEN %(since)s AND %(until)s
              AND (%(every_stream)s OR case_id IN (SELECT id FROM cases_case WHERE stream = ANY(%(streams)s)))
        GROUP BY 1, 2, 3
    )
    SELECT username AS name, sum(given)::int AS verdicts,
           coalesce(sum(given) FILTER (WHERE verdict = 'fraud'), 0)::int AS fraud,
           coalesce(sum(given) FILTER (WHERE verdict = 'legit'), 0)::int AS legit,
           coalesce(sum(given) FILTER (WHERE verdict = 'inconclusive'), 0)::int AS inconclusive,
           sum(reversed)::int AS reversed, count(DISTINCT day) AS days,
           sum(given)::float / count(DISTINCT day) AS per_day
    FROM daily JOIN users_user u ON u.id = user_id GROUP BY username ORDER BY verdicts DESC, name"""


def analysts_report(scope: Scope) -> AnalystsReport:
    with connection.cursor() as cursor:
        cursor.execute(
            VERDICTS, vars(scope) | {"edges": scope.day_edges, "every_stream": scope.streams == list(STREAMS)}
        )
        names = [column.name for column in cursor.description]
        analysts: list = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    return {"analysts": analysts}
