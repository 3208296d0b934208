from collections.abc import Sequence

from django.db import connection, transaction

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


@transaction.atomic
def record_labels(stream: str, labels: Sequence[Label]) -> range:
    """Many of one stream at once. Returns their positions."""
    Label.objects.bulk_create(labels, batch_size=2_000)
    return _log_each(stream, [label.pk for label in labels], "position")


@transaction.atomic
def retract_labels(stream: str, ids: list[int]) -> None:
    _log_each(stream, ids, "retracted_position")


def _log_each(stream: str, ids: list[int], column: str) -> range:
    positions = log.append_each(stream, LogEntry.Kind.LABEL, ids)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""UPDATE labels_label SET {column} = %s + given.place - 1
                FROM unnest(%s::bigint[]) WITH ORDINALITY AS given(id, place) WHERE labels_label.id = given.id""",
            [positions.start, ids],
        )
    return positions
