"""Any account, with a case or without. It is found by its key, so nothing here scans events."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

import pyarrow as pa
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse

from fraudui.cases.activity.scope import REACH, Scope
from fraudui.cases.models import CustomerAccount
from fraudui.cases.search import spellings
from fraudui.ingest.models import Source
from fraudui.labels.models import Label
from fraudui.pipeline.history import score_period
from fraudui.store.models import Event, Import
from scoring.breakdown import Breakdown
from scoring.clock import to_datetime, to_micros
from scoring.hashing import hash_column
from scoring.reconcile.identity import account_keys
from scoring.streams import STREAMS

USUAL_PERIOD = timedelta(days=7)
LONGEST_PERIOD = timedelta(days=92)
MOST_FOUND = 50
MOST_SCORED = 200_000
LATEST_YEAR = 9000


@dataclass(frozen=True)
class Account:
    """As its latest event describes it."""

    account_key: int
    stream: str
    namespace: str
    account: str
    customer: str | None
    segment: str | None
    currency: str | None
    last_seen: datetime


class TooBusy(Exception):
    """The period and its history hold more events than a page may score."""


def account_or_404(key: str) -> Account:
    found = _accounts([int(key)]) if re.fullmatch("-?[0-9]{1,19}", key) and abs(int(key)) < 2**63 else []
    if not found:
        raise Http404
    return found[0]


def search(text: str) -> list[Account]:
    """Those of exactly that name, in any stream and namespace, then those of the customer of that name."""
    names, spaces = pa.array(sorted(spellings(text))), _namespaces()
    named = [key for stream in STREAMS.values() for space in spaces for key in account_keys(stream, space, names)]
    owned = CustomerAccount.objects.filter(customer_key=int(hash_column(pa.array([text]))[0])).order_by("account")
    keys = [*map(int, named), *owned.values_list("account_key", flat=True)[:MOST_FOUND]]
    return _accounts(list(dict.fromkeys(keys)))


def scope_of(account: Account, start: datetime | None, end: datetime | None) -> Scope:
    """By default, the week up to its latest event. Raises ValidationError."""
    for side, moment in {"start": start, "end": end}.items():
        if moment and not 1970 <= moment.year <= LATEST_YEAR:
            raise ValidationError({side: "Check the year."})
    until = end or (start + USUAL_PERIOD if start else account.last_seen)
    since = start or until - USUAL_PERIOD
    if until < since:
        raise ValidationError({"end": "The period ends before it starts."})
    if until - since > LONGEST_PERIOD:
        raise ValidationError({"start": f"A period can be at most {LONGEST_PERIOD.days} days long."})

    def breakdown() -> Breakdown | None:
        try:
            found = peak(scope)
        except TooBusy:
            return None
        return found[0] if found else None

    address = reverse("accounts:account", args=[account.account_key]) + f"{to_micros(since)}_{to_micros(until)}/"
    period = (since, until, [(since, until)])
    scope = Scope(STREAMS[account.stream], account.account, account.account_key, *period, address, breakdown)
    return scope


def scope_at(key: str, period: str) -> Scope:
    """Reads the address that `scope_of` gives."""
    try:
        start, end = (to_datetime(int(micros)) for micros in period.split("_"))
        return scope_of(account_or_404(key), start, end)
    except (ValueError, OverflowError, ValidationError) as error:
        raise Http404 from error


def peak(scope: Scope) -> tuple[Breakdown, float] | None:
    """The period's riskiest moment and its risk, by the version in force. Raises TooBusy."""
    if scope.events(scope.start - REACH, scope.end).values("time")[MOST_SCORED:].exists():
        raise TooBusy(f"This period and the {REACH.days} days before it hold over {MOST_SCORED:,} events.")
    if not scope.events(scope.start, scope.end).exists():
        return None
    scored, rows = score_period(scope.stream, scope.account_key, scope.start, scope.end)
    if not len(rows):
        return None
    row = int(rows[scored.score[rows].argmax()])
    return scored.explain(row), float(scored.risk[row])


def labels_of(account: Account) -> QuerySet[Label]:
    labels = Label.objects.standing().filter(account_key=account.account_key)
    return labels.select_related("author").order_by("-start")[:MOST_FOUND]


def _namespaces() -> set[str]:
    readings = (Source.objects.all(), Import.objects.filter(reading__namespace__gt=""))
    return {
        "",
        *(name or "" for each in readings for name in each.values_list("reading__namespace", flat=True).distinct()),
    }


def _accounts(keys: list[int]) -> list[Account]:
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT e.* FROM unnest(%s::bigint[]) WITH ORDINALITY AS wanted(key, place), LATERAL (
                    SELECT account_key, stream, namespace, account, customer, segment, currency, time
                    FROM {Event._meta.db_table} WHERE account_key = wanted.key ORDER BY time DESC LIMIT 1) e
                ORDER BY place""",
            [keys],
        )
        return [Account(*row) for row in cursor.fetchall()]
