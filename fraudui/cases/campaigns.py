"""The accounts that a campaign touched."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.contrib.postgres.aggregates import BoolOr
from django.core.exceptions import ValidationError
from django.db.models import Count, Max, Min, OuterRef, Q, Subquery, Sum

from fraudui.cases.activity.scope import Scope, costly
from fraudui.cases.models import OPEN_OR_FRAUD, Case, HistoryEntry, Verdict
from scoring.breakdown import HEADLINE
from scoring.streams import STREAMS

PAGE_SIZE = 100


@dataclass(frozen=True)
class Touched:
    account_key: int
    namespace: str
    account: str
    hit: bool
    events: int
    first: datetime
    last: datetime
    money: float = 0
    case: Case | None = None
    """Its own latest case."""


def touched_accounts(case: Case, offset: int = 0, most: int = PAGE_SIZE) -> list[Touched]:
    """Those that were hit come first."""
    grouped = case.touches.values_list("account_key", "namespace", "account").annotate(
        was_hit=BoolOr("hit"), events=Count("*"), first=Min("time"), last=Max("time")
    )
    found = [Touched(*row) for row in grouped.order_by("-was_hit", "-events", "account_key")[offset : offset + most]]
    keys = [each.account_key for each in found]
    money = _money(case, Q(account_key__in=keys))
    own = Case.objects.filter(account_key__in=keys).exclude(state=Case.State.WITHDRAWN).order_by("pk")
    cases = {each.account_key: each for each in own}
    return [replace(each, money=money.get(each.account_key, 0), case=cases.get(each.account_key)) for each in found]


def to_label(case: Case, verdict: dict[str, Any], exceptions: Collection[int]) -> list[dict[str, Any]]:
    """For each account that was hit, its label's own fields. A given loss is shared as the money was."""
    known = case.touches.filter(account_key__in=exceptions).values_list("account_key", flat=True)
    if strange := set(exceptions) - set(known):
        raise ValidationError({"exceptions": f"The campaign did not touch an account with the key {min(strange)}."})
    chosen = Q(time__range=(verdict["start"], verdict["end"])) & ~Q(account_key__in=exceptions)
    if case.reopened_after:
        chosen &= Q(time__gt=case.reopened_after)
    if verdict["label"] == Verdict.LEGIT:
        # That the link is harmless does not clear an account that is under suspicion itself.
        suspects = Case.objects.filter(OPEN_OR_FRAUD)
        chosen &= ~Q(account_key__in=suspects.values("account_key"))
    hits = case.touches.filter(chosen, hit=True).values("account_key", "namespace", "account")
    accounts: list[dict[str, Any]] = [dict(each) for each in hits.annotate(start=Min("time"), end=Max("time"))]
    if verdict["label"] == Verdict.FRAUD:
        money, loss = _money(case, chosen), verdict["loss"]
        total = sum(money.values())
        for each in accounts:
            own = money.get(each["account_key"])
            each["loss"] = own if loss is None else loss * ((own or 0) / total if total else 1 / len(accounts))
    return accounts


def own_open_cases(case: Case) -> list[int]:
    hit = case.touches.filter(hit=True).values("account_key")
    return list(Case.objects.filter(state=Case.State.OPEN, account_key__in=hit).values_list("pk", flat=True))


def accounts_for(campaign: Case, own: Case) -> bool:
    """Whether the campaign is why an account that it hit has a case, so that one verdict can stand for both."""
    touches = campaign.touches.filter(account_key=own.account_key)
    first = touches.aggregate(first=Min("time"))["first"]
    if first is None or own.opened < first:
        return False
    scope = Scope.of(own)
    peak = scope.breakdown()
    if not peak or all(term.contribution < HEADLINE for term in peak.terms):
        return True
    # A wave tries each account once or twice, and takes in whatever else fails while it lasts.
    if any(link.name == campaign.link and not link.field for link in STREAMS[campaign.stream].links):
        return False
    # Heavy use is the campaign's only if most of it is. The rest may be another attack.
    events = scope.events(own.start, own.end)
    return 2 * events.filter(key__in=touches.values("key")).count() >= events.count()


def decided_along(case: Case) -> list[int]:
    """The cases whose verdict is still the one that they got with this campaign."""
    hit = case.touches.filter(hit=True).values("account_key")
    along = HistoryEntry.objects.filter(case=OuterRef("pk"), kind=HistoryEntry.Kind.DECIDED).order_by("-pk")
    closed = Case.objects.filter(state=Case.State.CLOSED, account_key__in=hit)
    found = closed.annotate(details=Subquery(along.values("details")[:1])).filter(details__campaign=case.pk)
    return list(found.values_list("pk", flat=True))


def _money(case: Case, touches: Q) -> dict[int, float]:
    field = STREAMS[case.stream].money
    if not field:
        return {}
    hits = case.touches.filter(touches, hit=True).values("key")
    events = Scope.of(case).all_events().filter(costly(field, case.currency), key__in=hits)
    return dict(events.values_list("account_key").annotate(total=Sum(field)))
