from datetime import date

import numpy as np
import pytest

from fraudui.reports.measures import drift
from fraudui.store.models import LogEntry, Peak, Sequencer
from fraudui.tuning.models import Version
from scoring.clock import DAY, to_datetime
from scoring.streams import CALLS
from tests.users.cast import signed_in, with_token

pytestmark = pytest.mark.django_db

PUBLISHED, TODAY = 18_000, 18_040


def history(drifting, accounts=150):
    """Risks are uniform, as percentiles are. Drift lifts a tenth of them to the top, and the second metric."""
    chance = np.random.default_rng(1)
    LogEntry.objects.create(stream="calls", position=1, kind="records", latest=to_datetime(PUBLISHED * DAY))
    LogEntry.objects.create(stream="calls", position=3, kind="records", latest=to_datetime(TODAY * DAY))
    version = Version.objects.create(stream="calls", position=2)
    Sequencer.objects.create(stream="calls", clock=to_datetime(TODAY * DAY), version=version)
    peaks = []
    for day in [*range(PUBLISHED - 14, PUBLISHED), *range(TODAY - 7, TODAY + 1)]:
        risks = chance.uniform(0, 100, accounts)
        points = np.maximum(chance.normal(-1, 1, (accounts, len(CALLS.metrics))), 0).astype(np.float32)
        if drifting and day > PUBLISHED:
            risks[::10], points[::2, 1] = 99.95, 2
        shared = {"stream": "calls", "day": day, "score": 0, "settled": True}
        peaks += [
            Peak(account_key=key, risk=risks[key], points=points[key].tobytes(), **shared) for key in range(accounts)
        ]
    Peak.objects.bulk_create(peaks)


def measured():
    (calls,) = with_token("lead").get("/api/v1/reports/drift/").json()["streams"]
    return calls


def test_steady_traffic_shows_no_drift_from_the_days_before_the_version():
    history(drifting=False)
    found = measured()
    assert found["reference"] == {"first_day": "2019-03-31", "last_day": "2019-04-13", "account_days": 14 * 150}
    assert (found["recent"]["last_day"], found["recent"]["account_days"]) == (str(date(2019, 5, 23)), 7 * 150)
    assert [(row["expected"], row["finding"]) for row in found["scores"]] == [
        (share, "as expected") for share in (0.1, 0.01, 0.001)
    ]
    assert [row["finding"] for row in found["features"]] == ["steady"] * len(CALLS.metrics)


def test_a_shift_is_found_and_named_on_a_bounded_sample(monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(drift, "MOST_SAMPLED", 2100)
    history(drifting=True)
    found = measured()
    assert (found["reference"]["account_days"], found["recent"]["account_days"]) == (1400, 700)
    assert [row["finding"] for row in found["scores"][1:]] == ["more than expected"] * 2
    shifted = [(row["metric"], row["finding"]) for row in found["features"] if row["finding"] != "steady"]
    assert shifted == [(CALLS.metrics[1].name, "large shift")]
    lead = signed_in("lead")
    with django_assert_max_num_queries(6):
        assert "Large shift" in lead.get("/reports/drift/").text


def test_too_few_days_give_no_finding():
    history(drifting=True, accounts=20)
    assert measured()["scores"] == []
    assert "Too little history" in signed_in("lead").get("/reports/drift/").text
