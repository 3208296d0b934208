"""Keeps what cases store of their events up to date.

A summary reads all of its case's events. For a large case each step of scoring would take longer than the last, so the
step only notes that the summary lags, and a worker catches up apart from scoring.
"""

from collections import Counter
from collections.abc import Sequence

from django.db.models import F, QuerySet

from fraudui.cases.models import Case
from fraudui.cases.summary import SUMMARY_FIELDS, summarise_accounts, summarise_campaign
from fraudui.pipeline.case_states import wake_snoozed
from fraudui.store.locks import sole_worker
from scoring.streams import STREAMS, Stream

LARGE = 2_000
"""Events."""


def summarise(stream: Stream, cases: Sequence[Case]) -> None:
    """For the caller to save. It holds the cases' locks."""
    small = [case for case in cases if case.summary_lag is None]
    for case in cases:
        if case.summary_lag is not None:
            case.summary_lag += 1
    sizes = _summarise(stream, small)
    for case in small:
        if sizes[case.pk] > LARGE:
            case.summary_lag = 0


def lagging() -> QuerySet[Case]:
    return Case.objects.filter(summary_lag__gt=0)


def catch_up() -> bool:
    """Whether it did anything. It locks no case while it reads, and writes only the fields that it changed."""
    with sole_worker("summaries") as alone:
        cases = list(lagging()) if alone else []
        for case in cases:
            before = {name: getattr(case, name) for name in SUMMARY_FIELDS}
            _summarise(STREAMS[case.stream], [case])
            changed = {name: getattr(case, name) for name in SUMMARY_FIELDS if getattr(case, name) != before[name]}
            Case.objects.filter(pk=case.pk).update(summary_lag=F("summary_lag") - case.summary_lag, **changed)
    return bool(cases)


def _summarise(stream: Stream, cases: list[Case]) -> Counter[int]:
    sizes = summarise_accounts(stream, [case for case in cases if not case.link])
    for campaign in (case for case in cases if case.link):
        reach = campaign.accounts_touched, campaign.accounts_hit
        sizes += summarise_campaign(stream, campaign)
        if (campaign.accounts_touched, campaign.accounts_hit) != reach:
            wake_snoozed(campaign)
    return sizes
