"""Alerts about cases."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from fraudui.alerts.models import Delivery, Target, Topic
from fraudui.alerts.outbox import enqueue, link
from fraudui.cases.models import Case, Evidence, HistoryEntry

Kind = HistoryEntry.Kind
TOPICS: dict[str, list[str]] = {
    Kind.OPENED: [Topic.OPENED],
    Kind.REOPENED: [Topic.OPENED, Topic.VERDICT],
    Kind.DECIDED: [Topic.VERDICT],
    Kind.REVERSED: [Topic.VERDICT],
    Kind.WITHDRAWN: [Topic.VERDICT],
}
CASES_AT_ONCE = 500


def on_history_entry(instance: HistoryEntry, created: bool, raw: bool, **_: Any) -> None:
    """Runs in the case's own transaction."""
    if raw or not created or instance.kind not in TOPICS or instance.case.due is None:
        return
    case, alert_type = instance.case, f"case.{instance.kind}"
    targets = Target.objects.wanting(*TOPICS[instance.kind])
    if instance.kind in (Kind.OPENED, Kind.REOPENED):
        # The case gets its risk later in this transaction, so `describe_opened` fills the alert in.
        enqueue(targets, alert_type, _subject(case), {}, case=case)
        return
    data = _data(case)
    if instance.kind == Kind.REVERSED:
        # A case that is being revised still has its old verdict at this point.
        data |= {"verdict": instance.details["revised_to"] or None, "previous_verdict": instance.details["verdict"]}
    enqueue(targets, alert_type, _subject(case), _customer_data(case), case=case, data=data)


@transaction.atomic
def describe_opened(target: Target) -> None:
    """Once, and committed before the first attempt, so that every attempt carries the same body."""
    blank = target.deliveries.filter(state=Delivery.State.WAITING, data__isnull=True).select_related("case")
    deliveries = list(blank.order_by("id").select_for_update(of=["self"], skip_locked=True)[:CASES_AT_ONCE])
    for delivery in deliveries:
        assert delivery.case
        delivery.data = _data(delivery.case) | {"state": Case.State.OPEN, "verdict": None}
        delivery.customer_data = _customer_data(delivery.case) if target.customer_data else {}
    Delivery.objects.bulk_update(deliveries, ["data", "customer_data"])


@transaction.atomic
def announce_sustained() -> None:
    """Open cases that reached a target's risk, and still had suspicious events its minutes later. Each is told once."""
    for target in Target.objects.wanting(Topic.SUSTAINED):
        reached = Evidence.objects.filter(
            case=OuterRef("pk"),
            risk__gte=target.sustained_risk,
            time__gte=OuterRef("start"),
            time__lte=OuterRef("end") - timedelta(minutes=target.sustained_minutes),
        )
        told = Delivery.objects.filter(case=OuterRef("pk"), target=target, type="case.sustained")
        live = Case.objects.filter(state=Case.State.OPEN, due__isnull=False, created__gte=target.created)
        sustained = live.filter(Exists(reached), ~Exists(told), risk__gte=target.sustained_risk)
        # Locked, so that this alert cannot follow that of a verdict which is being given now.
        for case in sustained.select_for_update(no_key=True, skip_locked=True)[:CASES_AT_ONCE]:
            data = _data(case) | {"minutes": target.sustained_minutes}
            enqueue([target], "case.sustained", _subject(case), _customer_data(case), case=case, data=data)


def _subject(case: Case) -> str:
    """The account, not the case: one case may unblock what another blocked."""
    return f"account {case.account_key}"


def _data(case: Case) -> dict[str, Any]:
    return {
        "case_id": case.pk,
        "risk": case.risk,
        "link": link("cases:case", case.pk),
        "stream": case.stream,
        "campaign": case.link or None,
        "state": case.state,
        "verdict": case.verdict or None,
    }


def _customer_data(case: Case) -> dict[str, Any]:
    return {name: getattr(case, name) for name in ("account", "namespace", "customer", "segment", "reason")}
