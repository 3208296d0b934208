"""An account's rows. Tables are found by their `account_key` column, so that a new one cannot be forgotten."""

from collections import Counter
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from fraudui.cases.models import Case
from fraudui.ingest.models import AccountDetail
from fraudui.labels.models import Label
from fraudui.lists.models import Entry
from fraudui.store import bulk
from fraudui.store.entries import make_void
from fraudui.store.models import Event, LogEntry

KEYED_TABLES = """
    SELECT relname FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE attname = 'account_key' AND relkind IN ('r', 'p') AND NOT relispartition
    AND relnamespace = current_schema()::regnamespace"""


def erase(stream: str, key: int) -> Counter[str]:
    labels = Label.objects.filter(account_key=key).values("pk")
    make_void(LogEntry.objects.filter(stream=stream, kind=LogEntry.Kind.LABEL, subject__in=labels))
    # A listed number guards every account, so it outlives the case that it came from.
    Entry.objects.filter(case__account_key=key).update(case=None, note="")

    models = {model._meta.db_table: model for model in apps.get_models() if model._meta.managed}
    erased: Counter[str] = Counter()
    for (table,) in bulk.fetch(KEYED_TABLES):
        if table in models:
            erased += _delete(models[table]._default_manager.filter(account_key=key))
        else:
            count = bulk.execute(f"DELETE FROM {connection.ops.quote_name(table)} WHERE account_key = %s", [key])
            erased += Counter({table: count})
    return erased


def erase_misread_cases(stream: str, account: str) -> Counter[str]:
    """Withdrawn cases that were opened while its records were read into a namespace that no longer has them."""
    has_events = Exists(Event.objects.filter(stream=stream, account_key=OuterRef("account_key")))
    return _delete(
        Case.objects.filter(~has_events, stream=stream, account=account, link="", state=Case.State.WITHDRAWN)
    )


def erase_details(namespace: str, account: str) -> Counter[str]:
    return _delete(AccountDetail.objects.filter(account=account, namespace__in=("", namespace)))


def _delete(rows: QuerySet[Any]) -> Counter[str]:
    """With all that refers to them, protected or not: a case's evidence, notes and alerts are about its account."""
    erased: Counter[str] = Counter()
    if not rows.exists():
        return erased
    for field in rows.model._meta.get_fields(include_hidden=True):
        if field.auto_created and (field.one_to_many or field.one_to_one) and field.related_model is not rows.model:
            erased += _delete(field.related_model._default_manager.filter(**{f"{field.field.name}__in": rows}))
    return erased + Counter({rows.model._meta.db_table: rows.delete()[0]})
