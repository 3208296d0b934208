"""Whom an account dealt with in the suspicious period and before it."""

from dataclasses import dataclass

from django.db import connection
from django.db.models import Count, F, Max, Q

from fraudui.cases.activity.scope import REACH, events_between
from fraudui.cases.models import Case
from scoring.streams import STREAMS

MOST_A_SIDE = 10

# The end of a contact that differs within its range: a block of 10,000 numbers, or an IPv4 /24.
RANGE_ENDINGS = {"number": r"(?<=\d{3})\d{4}$", "ip": r"(?<=[.:])[0-9a-f]+$"}
NO_RANGES = "(?!)"

# On a crowded side, contacts merge into their ranges. What is still past the limit becomes one nameless group.
GROUPING = """
WITH contacts AS (
    SELECT *, earlier = 0 AS new, count(*) OVER (PARTITION BY earlier = 0) AS peers FROM ({contacts}) AS counted
), ranges AS (
    SELECT new, CASE WHEN peers > %s THEN regexp_replace(contact, %s, '…') ELSE contact END AS name,
           min(contact) AS example, CASE WHEN min(place) = max(place) THEN min(place) END AS place,
           count(*) AS members, sum(during) AS during, sum(earlier) AS earlier
    FROM contacts GROUP BY 1, 2
), ranked AS (
    SELECT *, least(row_number() OVER (PARTITION BY new ORDER BY during DESC, earlier DESC, name), %s + 1) AS rank
    FROM ranges
)
SELECT new, CASE WHEN sum(members) = 1 THEN min(example) WHEN count(*) = 1 THEN min(name) END,
       CASE WHEN count(*) = 1 THEN min(place) END, sum(members)::bigint, sum(during)::bigint, sum(earlier)::bigint
FROM ranked GROUP BY new, rank ORDER BY new, rank
"""


@dataclass(frozen=True)
class Contact:
    """One contact, a range of them, or (with no name) all the rest."""

    new: bool
    name: str | None
    country: str | None
    members: int
    during: int
    """Events in the suspicious period."""
    earlier: int


def contacts(case: Case) -> list[Contact]:
    """The usual contacts and then the new, the busiest of each first."""
    field = STREAMS[case.stream].contact
    counted = (
        events_between(case, case.start - REACH, case.end)
        .exclude(**{field: None})
        .values(contact=F(field))
        .annotate(
            during=Count("time", filter=Q(time__gte=case.start)),
            earlier=Count("time", filter=Q(time__lt=case.start)),
            place=Max("country"),
        )
    )
    sql, parameters = counted.query.sql_with_params()
    ending = RANGE_ENDINGS.get(field, NO_RANGES)
    with connection.cursor() as cursor:
        cursor.execute(GROUPING.format(contacts=sql), [*parameters, MOST_A_SIDE, ending, MOST_A_SIDE])
        return [Contact(*row) for row in cursor.fetchall()]
