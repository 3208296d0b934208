import numpy as np
import pytest

from scoring.learn.proportions import Stratum, estimate_hits
from scoring.learn.weights import LIGHTEST, Days, fit_weights
from scoring.streams import STREAMS
from scoring.version import segment_weights

CALLS = STREAMS["calls"]
NAMES = [metric.name for metric in CALLS.metrics]


def days(**segments):
    """For each segment: how many frauds, the metric that they raise, and the one that honest accounts do."""
    random, points, names, is_fraud = np.random.default_rng(1), [], [], []
    for name, (frauds, telling, noisy) in segments.items():
        own = random.exponential(0.2, (3000, len(NAMES)))
        own[:frauds, NAMES.index(telling)] += 3
        own[-300:, NAMES.index(noisy)] += 4
        points, names, is_fraud = [*points, own], names + [name] * 3000, [*is_fraud, np.arange(3000) < frauds]
    return Days(np.concatenate(points), np.array(names, object), np.concatenate(is_fraud))


def test_a_segment_follows_its_own_labels_only_as_far_as_it_has_them():
    homes, diallers = (80, "count", "new_numbers"), (80, "new_numbers", "count")
    sample = days(homes=homes, diallers=diallers, few=(1, *diallers[1:]), none=(0, *diallers[1:]))
    weights = fit_weights(CALLS, sample, {})
    lean = {
        name: (own := segment_weights(CALLS, weights, name))["new_numbers"] - own["count"]
        for name in ("", "homes", "diallers", "few")
    }
    assert lean["homes"] < lean[""] - 1 and lean["diallers"] > lean[""] + 1
    assert abs(lean["few"] - lean[""]) < (lean["diallers"] - lean[""]) / 2
    assert "none" not in weights


def test_no_metric_is_fitted_away_and_one_that_a_lead_switched_off_stays_off():
    present = {"": {"incoming": 0}, "absent": {"count": 3}}
    weights = fit_weights(CALLS, days(homes=(80, "incoming", "count")), present)
    fitted = segment_weights(CALLS, weights, "homes")
    assert fitted.pop("incoming") == 0 and min(fitted.values()) >= LIGHTEST
    assert weights["absent"] == {"count": 3}


def test_the_estimate_from_a_stratified_sample_is_unbiased_and_mostly_holds_the_truth():
    random, strata = np.random.default_rng(1), [(60, 20), (600, 40), (6000, 60)]
    samples = [
        estimate_hits(Stratum(size, 10, random.hypergeometric(hits, size - hits, 10)) for size, hits in strata)
        for _ in range(2000)
    ]
    assert np.mean([each.total for each in samples]) == pytest.approx(120, rel=0.1)
    assert np.mean([each.low <= 120 <= each.high for each in samples]) >= 0.9
    assert estimate_hits([Stratum(10, 10, 3)]) == (3, 3, 3)
