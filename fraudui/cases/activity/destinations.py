"""Where a period's events went, or came from, against where the account's usually do."""

from dataclasses import dataclass
from heapq import nlargest

from django.db.models import Count, Q

from fraudui.cases.activity.scope import Scope

MOST_SHOWN = 6
# Among more contacts than this, no single one's share says anything.
MOST_COMPARED = 200


@dataclass(frozen=True)
class Destination:
    name: str
    usual: float
    current: float
    """Each a percentage of the events of its time."""


def destinations(scope: Scope) -> tuple[str, list[Destination]]:
    """By country, unless there is only one: then by the stream's contact. Also gives the field used."""
    field, counts = "country", _counts(scope, "country")
    if len(counts) < 2:
        contacts = _counts(scope, scope.stream.contact)
        if not counts or len(contacts) <= MOST_COMPARED:
            field, counts = scope.stream.contact, contacts
    before, during = sum(row[1] for row in counts) or 1, sum(row[2] for row in counts) or 1
    shares = [Destination(name, 100 * usual / before, 100 * current / during) for name, usual, current in counts]
    # A period spread over many new contacts would otherwise vanish among the rest.
    busiest = nlargest(
        MOST_SHOWN // 2, (each for each in shares if each.current), lambda each: (each.current, each.name)
    )
    shares.sort(key=lambda each: (each not in busiest, -max(each.usual, each.current), each.name))
    shown, rest = shares[:MOST_SHOWN], shares[MOST_SHOWN:]
    shown = [Destination(_named(field, each.name), each.usual, each.current) for each in shown]
    shown.sort(key=lambda each: -each.current)
    if rest:
        usual, current = sum(each.usual for each in rest), sum(each.current for each in rest)
        shown.append(Destination(f"{len(rest):,} other{'s' if len(rest) > 1 else ''}", usual, current))
    return field, shown


def _counts(scope: Scope, field: str) -> list[tuple[str, int, int]]:
    events = scope.compared(field)
    before = Q(time__lt=scope.start)
    return list(
        events.values_list(field).annotate(usual=Count("time", filter=before), now=Count("time", filter=~before))
    )


def _named(field: str, value: str) -> str:
    import pycountry

    country = pycountry.countries.get(alpha_2=value) if field == "country" else None
    return getattr(country, "common_name", country.name) if country else value
