"""Fraud that the queue missed. It is a label with no case, and counts against the engine's recall."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Sum
from django.shortcuts import get_object_or_404
from django.utils import timezone

from fraudui.accounts.queries import Account
from fraudui.audit.actions import audit
from fraudui.cases.actions.verdicts import EARLIEST_START, check_period
from fraudui.cases.activity.scope import costly
from fraudui.labels.actions import record_label, retract_label
from fraudui.labels.models import Label
from fraudui.store.models import Event
from fraudui.users.models import User
from scoring.streams import STREAMS


@transaction.atomic
def report_fraud(
    account: Account,
    user: User,
    start: datetime | None,
    end: datetime | None,
    kind: str = "",
    note: str = "",
    holder: str = "",
    loss: float | None = None,
) -> Label:
    """Raises ValidationError. The note goes into the audit log."""
    if start is None or end is None:
        raise ValidationError({"start" if start is None else "end": "Say when the fraud began and ended."})
    check_period(start, end, EARLIEST_START, account.last_seen)
    events = Event.objects.filter(stream=account.stream, account_key=account.account_key, time__range=(start, end))
    if not events.exists():
        raise ValidationError({"start": f"The account has no {account.stream} in that period."})
    if loss is None and (money := STREAMS[account.stream].money):
        loss = events.filter(costly(money, account.currency or "")).aggregate(loss=Sum(money))["loss"]
    label = Label(
        **{name: getattr(account, name) for name in ("stream", "namespace", "account", "account_key")},
        **{"kind": kind, "holder": holder, "loss": loss, "start": start, "end": end},
        currency="" if loss is None else account.currency or "",
        label=Label.Value.FRAUD,
        source=Label.Source.REPORT,
        known_at=timezone.now(),
        author=user,
    )
    record_label(label)
    audit(user, "fraud.reported", label.pk, account=account.account, stream=account.stream, kind=kind, note=note)
    return label


@transaction.atomic
def withdraw_report(account: Account, user: User, label_id: int) -> None:
    """Raises Http404."""
    reports = Label.objects.standing().filter(account_key=account.account_key, source=Label.Source.REPORT)
    retract_label(get_object_or_404(reports.select_for_update(), pk=label_id))
    audit(user, "report.withdrawn", label_id, account=account.account, stream=account.stream)
