"""Money lost, and money at stake. No total spans currencies, or streams, whose unnamed currencies may differ."""

from typing import TypedDict

from django.db.models import Count, Q, Sum

from fraudui.cases.models import Case
from fraudui.labels.models import Label
from fraudui.reports.scope import Scope


class Loss(TypedDict):
    stream: str
    currency: str
    incidents: int
    caught: float
    missed: float


class Stake(TypedDict):
    stream: str
    currency: str
    cases: int
    amount: float
    some_estimated: bool


class LossReport(TypedDict):
    losses: list[Loss]
    incidents_without_loss: int
    at_stake: list[Stake]


def loss_report(scope: Scope) -> LossReport:
    frauds = Label.objects.standing().filter(label="fraud", stream__in=scope.streams, known_at__range=scope.period)
    losses = (
        frauds.values_list("stream", "currency")
        .order_by("stream", "currency")
        .annotate(
            with_loss=Count("loss"),
            without=Count("id", filter=Q(loss=None)),
            caught=Sum("loss", filter=Q(case__isnull=False), default=0),
            missed=Sum("loss", filter=Q(case__isnull=True), default=0),
        )
    )
    staked = scope.cases().filter(state=Case.State.OPEN, stake__gt=0)
    stakes = staked.values_list("stream", "currency").order_by("stream", "currency")
    return {
        "losses": [
            Loss(stream=stream, currency=currency, incidents=count, caught=caught, missed=missed)
            for stream, currency, count, _, caught, missed in losses
            if count
        ],
        "incidents_without_loss": sum(without for _, _, _, without, _, _ in losses),
        "at_stake": [
            Stake(stream=stream, currency=currency, cases=count, amount=amount, some_estimated=bool(guesses))
            for stream, currency, count, amount, guesses in stakes.annotate(
                count=Count("*"), amount=Sum("stake"), guesses=Count("id", filter=Q(estimated=True))
            )
        ],
    }
