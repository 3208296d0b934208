"""Labels cover only what was caught. Verdicts on a random sample of the rest say how much was not."""

from dataclasses import dataclass
from datetime import UTC, datetime, time

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.cases.models import Verdict
from fraudui.console.models import SpotCheck, SpotRound
from fraudui.labels.actions import record_label, retract_label
from fraudui.labels.models import Label
from fraudui.store.models import Event
from fraudui.users.models import User
from scoring.learn.proportions import Estimate, Stratum, estimate_hits

BANDS = ((0.0, "Under 90"), (90.0, "90 to 99"), (99.0, "99 and over"))
"""Each band's lowest risk, and its name."""
DAYS, DRAWN = 7, 10


@dataclass(frozen=True)
class Missed:
    """In fraudulent account-days that opened no case."""

    bands: list[tuple[str, Stratum, Estimate | None]]
    in_all: Estimate | None
    """None until every band has a verdict."""


def period_of(check: SpotCheck) -> tuple[datetime, datetime]:
    return datetime.combine(check.day, time.min, UTC), datetime.combine(check.day, time.max, UTC)


@transaction.atomic
def judge(check_id: int, verdict: str, user: User) -> SpotCheck:
    """Fraud and legit label the day. A second verdict replaces the first. Raises Http404."""
    check = get_object_or_404(SpotCheck.objects.select_for_update(), pk=check_id)
    stream, (start, end) = check.round.stream, period_of(check)
    if check.label and check.label.retracted_position is None:
        retract_label(check.label)
    check.verdict, check.label = verdict, None
    account = Event.objects.filter(stream=stream, account_key=check.account_key).values("namespace", "account")[:1]
    if verdict != Verdict.INCONCLUSIVE and account:
        given = {"label": verdict, "source": Label.Source.AUDIT, "known_at": timezone.now(), "author": user}
        check.label = Label(stream=stream, account_key=check.account_key, start=start, end=end, **account[0], **given)
        record_label(check.label)
    check.save()
    audit(user, "sample.judged", check.pk, stream=stream, verdict=verdict)
    return check


def missed_in(drawn: SpotRound, checks: list[SpotCheck]) -> Missed:
    strata = []
    for band, size in enumerate(drawn.sizes):
        verdicts = [check.verdict for check in checks if check.band == band]
        fraud = verdicts.count(Verdict.FRAUD)
        strata.append((BANDS[band][1], Stratum(size, fraud + verdicts.count(Verdict.LEGIT), fraud)))
    bands = [(name, each, estimate_hits([each]) if each.judged else None) for name, each in strata[::-1] if each.size]
    is_whole = all(estimate for *_, estimate in bands)
    return Missed(bands, estimate_hits(each for _, each, _ in bands) if is_whole else None)
