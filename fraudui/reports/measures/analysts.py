"""Who gave how many verdicts."""

from typing import TypedDict

from django.db import connection
from django.utils import timezone

from fraudui.reports.scope import Scope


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
        SELECT user_id, (h.time AT TIME ZONE %(zone)s)::date AS day, details ->> 'verdict' AS verdict,
               count(*) AS given, count(undone.id) AS reversed
        FROM cases_historyentry h JOIN cases_case c ON c.id = h.case_id LEFT JOIN undone ON undone.id = h.id
        WHERE h.kind = 'decided' AND h.time BETWEEN %(since)s AND %(until)s AND c.stream = ANY(%(streams)s)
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
        cursor.execute(VERDICTS, vars(scope) | {"zone": timezone.get_current_timezone_name()})
        names = [column.name for column in cursor.description]
        analysts: list = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    return {"analysts": analysts}
