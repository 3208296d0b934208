"""A run's result, with its accounts named and linked."""

from datetime import timedelta
from typing import Any

from django.urls import reverse
from django.utils.http import urlencode

from fraudui.cases.models import Case
from fraudui.console.models import Run
from fraudui.store.queries import account_names
from scoring.clock import to_datetime

# Each judgement's row in the summary, then the titles of its gains and losses.
SHIFTS = {
    "fraud": ("Confirmed fraud caught", "Fraud gained", "Fraud lost"),
    "legit": ("False alarms", "False alarms gained", "False alarms lost"),
    "unjudged": ("Cases that nobody has judged", "New cases that nobody has judged", "Unjudged cases lost"),
}
LONGEST_SHOWN = timedelta(days=90)
MINUTE = timedelta(minutes=1)


def account_address(key: int, start: Any, end: Any) -> str:
    period = {"start": start.isoformat(), "end": min(end, start + LONGEST_SHOWN).isoformat()}
    return f"{reverse('accounts:account', args=[key])}?{urlencode(period)}"


def shifts_of(run: Run) -> list[dict[str, Any]]:
    """Of a what-if. A row leads to its case, or else to that period of its account. An erased account has no row."""
    moves = [run.result[name][way] for name in SHIFTS for way in ("gained", "lost")]
    keys = {row["account_key"] for move in moves for row in move["rows"]}
    names = account_names(run.stream, keys)
    cases = Case.objects.filter(account_key__in=keys).exclude(state=Case.State.WITHDRAWN)
    episodes: dict[int, list[tuple[int, int, int]]] = {key: [] for key in keys}
    for case_id, key, own in cases.values_list("pk", "account_key", "episodes"):
        episodes[key] += [(case_id, start, end) for start, end in own]

    def shown(row: dict[str, Any]) -> dict[str, Any]:
        key, start, end = row["account_key"], to_datetime(row["start"]), to_datetime(row["end"])
        case = next((pk for pk, since, until in episodes[key] if since <= row["end"] and row["start"] <= until), None)
        address = reverse("cases:case", args=[case]) if case else account_address(key, start, end + MINUTE)
        return row | {"account": names[key], "start": start, "case": case, "address": address}

    shifts = []
    for name, (title, *titles) in SHIFTS.items():
        own = run.result[name]
        lists = [
            {"title": words, "count": move["count"], "anchor": f"{name}-{way}", "good": (name == "fraud") == gains}
            | {"rows": [shown(row) for row in move["rows"] if row["account_key"] in names]}
            for words, way, move, gains in zip(
                titles, ("gained", "lost"), (own["gained"], own["lost"]), (True, False), strict=True
            )
        ]
        shifts.append({"name": name, "title": title, "live": own["live"], "draft": own["draft"], "moves": lists})
    return shifts


def with_examples(stream: str, groups: list[dict[str, Any]]) -> list[dict[str, Any]]:
    names = account_names(stream, (key for group in groups for key in group["examples"]))
    return [group | {"examples": [(key, names[key]) for key in group["examples"] if key in names]} for group in groups]
