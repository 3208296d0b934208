"""Each estimator, by simulation, against the property that it claims."""

import numpy as np
import pytest

from scoring.inputs import Inputs
from tests.scoring.engine.traffic import Run, at, call, line, local_number, login


def features(rows, *names):
    inputs = Inputs.joined([each for _, each in Run(rows).result.history.batches()])
    return inputs, inputs.matrix(names)


def test_one_byte_counts_are_unbiased_though_each_step_is_far_below_their_grain():
    draw = np.random.default_rng(1)
    rows = [
        call(f"line {account}", at(0, 0, nth * 30), local_number(1), 60 if draw.random() < 0.3 else 300)
        for account in range(20)
        for nth in range(500)
    ]
    last = [call(f"line {account}", at(1), local_number(1), 60) for account in range(20)]
    inputs, _ = features(rows + last)

    assert inputs.context["own_shares"][-20:, 2].mean() == pytest.approx(0.3, abs=0.04)


@pytest.mark.parametrize("tied", [0, 0.4], ids=["all different", "many the same"])
def test_tracked_quantiles_find_the_median_and_the_95th_percentile(tied):
    draw = np.random.default_rng(2)
    talks = np.where(draw.random(4000) < tied, 30, draw.lognormal(4.5, 0.8, 4000).round() + 1)
    rows = [call("line", at(nth / 100), local_number(nth % 5), talk) for nth, talk in enumerate(talks)]
    _, (over_median, over_high) = features(rows, "over_median", "over_high")

    assert (over_median[1000:] > 0).mean() == pytest.approx(0.5, abs=0.04)
    assert (over_high[1000:] > 0).mean() == pytest.approx(0.05, abs=0.015)


def test_the_time_of_week_leans_toward_no_day():
    rows = [call("line", at(nth / 24), local_number(1)) for nth in range(24 * 70)]
    inputs, (share,) = features(rows, "time_share")
    weekday = inputs.deltas["weekday"].to_numpy()[-24 * 28 :]

    assert [share[-24 * 28 :][weekday == day].mean() for day in range(7)] == pytest.approx([1] * 7, abs=0.03)


def test_a_new_account_starts_from_the_accounts_whose_first_call_was_like_its_own():
    def abroad(account, days):
        return [call(account, at(day, hour), "+33612345678") for day in days for hour in (10, 15)]

    def chance_of_a_call_abroad_after(first_number):
        peers = [
            row for nth in range(8) for row in abroad(f"exporter {nth}", range(14)) + line(f"home {nth}", 8, range(14))
        ]
        inputs, _ = features([*peers, call("new", at(15, 9), first_number), *abroad("new", [15])[:1]])
        return inputs.context["own_shares"][-1, 0]

    assert chance_of_a_call_abroad_after("+4915112345678") > 0.5 > 0.2 > chance_of_a_call_abroad_after(local_number(3))


def test_values_that_overflow_a_memory_are_not_counted_as_new_again():
    countries = ["FR", "DE", "IT", "ES", "PL", "NL", "BE", "SE", "NO", "FI", "DK", "PT", "IE", "AT", "CH"]
    rows = [login("ann", at(0, 1, nth), "10.1.1.1", country=countries[nth % 15]) for nth in range(300)]
    ((_, inputs),) = Run(rows, "logins").result.history.batches()

    assert 13 <= inputs.matrix(("new_countries_day",))[0, -1] <= 15
