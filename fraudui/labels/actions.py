from django.db import transaction

from fraudui.labels.models import Label
from fraudui.store import log
from fraudui.store.models import LogEntry


@transaction.atomic
def record_label(label: Label) -> None:
    """Saves the label, and has its account's profile rebuilt in the light of it."""
    label.save()
    label.position = log.append(label.stream, LogEntry.Kind.LABEL, subject=label.pk)
    label.save(update_fields=["position"])


@transaction.atomic
def retract_label(label: Label) -> None:
    """The row stays, so that scores of the past can be accounted for. The profile is rebuilt without it."""
    label.retracted_position = log.append(label.stream, LogEntry.Kind.LABEL, subject=label.pk)
    label.save(update_fields=["retracted_position"])
