"""Bare cases, for tests of the queue and of verdicts, which need many cases and none of their events."""

from datetime import timedelta
from itertools import count

from fraudui.cases.models import Case, Evidence
from fraudui.tuning.models import Version
from scoring.breakdown import Breakdown
from tests.cases.traffic import NIGHT

END = NIGHT + timedelta(hours=1, microseconds=250)

_keys = count(1)


def bare_case(account="0071", risk=99.95, stream="calls", **fields):
    case = Case.objects.create(
        stream=stream,
        account=account,
        account_key=next(_keys),
        risk=risk,
        score=0,
        reason="Made 40 calls in an hour; usually up to 2",
        opened=NIGHT,
        start=NIGHT,
        end=END,
        episodes=[],
        **fields,
    )
    version, _ = Version.objects.get_or_create(stream=stream)
    breakdown = Breakdown(time=0, began=0, currency="", history_days=0, score=0, terms=())
    Evidence.objects.create(case=case, version=version, time=NIGHT, risk=risk, breakdown=breakdown.to_json())
    return case
