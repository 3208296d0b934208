from collections import Counter

import pyarrow as pa
from django.db.models import F

from fraudui.audit.actions import audit
from fraudui.operations.erasure import payloads, tables
from fraudui.operations.pausing import paused
from fraudui.store.models import Event, Import, Sequencer
from scoring.reconcile import account_keys
from scoring.streams import STREAMS


def erase_account(stream: str, namespace: str, account: str) -> Counter[str]:
    """All of it or none. Returns how many rows went from each place, which is empty for an unknown account."""
    key = _key(stream, namespace, account)
    with paused(stream):
        events = Event.objects.filter(stream=stream, account_key=key).count()
        Sequencer.objects.filter(stream=stream).update(events=F("events") - events)
        erased = payloads.erase(stream, namespace, account, key) + tables.erase(stream, key)
        # The accounts file and staged uploads know no stream, so a mistyped stream must not reach them.
        if erased:
            erased += payloads.erase_staged(namespace, account) + tables.erase_details(namespace, account)
            erased += tables.erase_misread_cases(stream, account)
            # The key shows that a given account was erased, without naming it.
            audit(None, "account.erased", f"key {key}", stream=stream, rows=erased.total())
    return erased


def places_with(account: str) -> list[tuple[str, str]]:
    """Each stream and namespace that has events under this name."""
    places = Import.objects.values_list("stream", "reading__namespace").distinct()
    return sorted(
        (stream, namespace)
        for stream, namespace in places
        if Event.objects.filter(stream=stream, account_key=_key(stream, namespace, account)).exists()
    )


def _key(stream: str, namespace: str, account: str) -> int:
    return int(account_keys(STREAMS[stream], namespace, pa.array([account]))[0])
