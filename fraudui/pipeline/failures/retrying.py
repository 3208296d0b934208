"""Puts work that was set aside back, at the end of its queue."""

import numpy as np
import pyarrow as pa
from django.db import transaction

from fraudui.audit.actions import audit
from fraudui.labels.models import Label
from fraudui.pipeline.accept import append_chunk
from fraudui.pipeline.replay import request_replays
from fraudui.stack.wake import wake
from fraudui.store import log
from fraudui.store.models import FailedWork, Import, LogEntry
from fraudui.store.payloads import unpack_if_whole
from fraudui.users.models import User
from scoring.clock import to_micros
from scoring.columns import to_array
from scoring.reconcile import ROW_BITS
from scoring.streams import STREAMS


def retry_failed(stream: str, user: User | None = None) -> None:
    """What fails again is set aside again."""
    failed = FailedWork.objects.filter(stream=stream).order_by("pk")
    with transaction.atomic():
        _request_scoring(stream, list(failed.filter(kind=FailedWork.SCORING).select_for_update()))
    # One at a time, since appending holds up every sender until the commit.
    for pk in list(failed.exclude(kind=FailedWork.SCORING).values_list("pk", flat=True)):
        with transaction.atomic():
            if work := failed.filter(pk=pk).select_for_update().first():
                _append_again(work)
                work.delete()
    audit(user, "scoring.retried", stream)
    wake("pipeline.sequence", stream)


def _request_scoring(stream: str, failed: list[FailedWork]) -> None:
    for backfill in {work.backfill for work in failed}:
        spans = [
            {"account_key": work.account_key, "start": to_micros(work.since), "until": to_micros(work.until)}
            for work in failed
            if work.backfill == backfill and work.since and work.until
        ]
        request_replays(STREAMS[stream], pa.Table.from_pylist(spans), backfill)
    FailedWork.objects.filter(pk__in=[work.pk for work in failed]).delete()


def _append_again(work: FailedWork) -> None:
    if (records := unpack_if_whole(work.payload or b"")) is not None:
        imports = Import.objects.filter(pk__in=np.unique(to_array(records["pointer"]) >> ROW_BITS).tolist())
        append_chunk(imports[0], records, imports)
        return
    later = LogEntry.objects.filter(stream=work.stream, kind=work.kind, position__gt=work.position or 0)
    if work.kind == LogEntry.Kind.VERSION and later.exists():
        return  # it must not replace a newer one
    same = {name: getattr(work, name) for name in ("subject", "payload", "size", "backfill")}
    position = log.append(work.stream, LogEntry.Kind(work.kind), **same)
    if work.kind == LogEntry.Kind.LABEL:
        # This is how the sequencer tells a label's retraction from the label.
        Label.objects.filter(pk=work.subject or 0, retracted_position=work.position).update(retracted_position=position)
