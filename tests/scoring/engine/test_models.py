import re
from dataclasses import replace

import numpy as np
import pytest
import xgboost

from scoring.calibration import calibrate, reference_days
from scoring.configuration import Configuration
from scoring.detectors import BOOSTED
from scoring.engine import detect
from scoring.features import features_of
from scoring.history import History
from scoring.learn.fitting import FOREST_DEPTH, forest_trees, isolation_forest
from scoring.learn.training import train
from scoring.models import Models
from scoring.peaks import merged, peaks_of
from scoring.trees import Trees
from scoring.version import Settings
from tests.scoring.engine.trained import TRAIN_UNTIL, trained


@pytest.fixture
def world():
    return trained("logins")


def test_the_flattened_trees_give_xgboosts_own_margins_and_contributions(world):
    model, (_, inputs) = world.configuration.models.trained["xgboost"], next(world.history.batches())
    names = tuple(features_of(world.stream))
    booster, rows = xgboost.Booster(model_file=bytearray(model.booster)), xgboost.DMatrix(inputs.matrix(names).T)
    ours = BOOSTED.predict(model, inputs.matrix(model.features))
    worst = int(ours.argmax())
    theirs = booster.predict(rows.slice([worst]), pred_contribs=True, approx_contribs=True)[0]

    np.testing.assert_allclose(ours, booster.predict(rows, output_margin=True), atol=1e-4)
    parts = BOOSTED.contributions(model, inputs.matrix(model.features)[:, [worst]])
    np.testing.assert_allclose(parts, theirs[[names.index(name) for name in model.features]], atol=1e-3)


def test_the_flattened_forest_gives_scikit_learns_own_scores():
    rows = np.random.default_rng(0).lognormal(size=(5000, 6)).round(1).astype(np.float32)
    forest = isolation_forest(rows)
    depth = -Trees.of(forest_trees(forest), FOREST_DEPTH).total(np.ascontiguousarray(rows.T))
    usual = 2 * (np.log(forest.max_samples_ - 1) + np.euler_gamma - 1 + 1 / forest.max_samples_)

    np.testing.assert_allclose(2 ** (-depth / usual), -forest.score_samples(rows), rtol=1e-5)


def test_stored_models_score_as_they_did(world):
    (_, inputs), stored = next(world.history.batches()), world.configuration.models.to_bytes()
    restored = replace(world.configuration, models=Models.from_bytes(stored))

    np.testing.assert_equal(detect(inputs, restored).score, detect(inputs, world.configuration).score)


def test_a_model_refuses_another_streams_events(world):
    configuration = Configuration(models=world.configuration.models)
    with pytest.raises(ValueError, match="needs features that payments lack"):
        detect(next(trained("payments").history.batches())[1], configuration)


def test_without_labels_only_the_forest_is_trained_and_the_cause_is_given(world):
    models = train(History(world.stream, world.history.before(TRAIN_UNTIL).deltas), world.configuration)

    assert list(models.trained) == ["forest"]
    assert models.facts["shortfall"] == "XGBoost needs confirmed fraud on 5 accounts, and there is some on 0."


def test_the_signals_of_many_rows_at_once_are_those_of_their_breakdowns(world):
    scored = detect(next(world.history.batches())[1], world.configuration)
    rows = np.argsort(scored.score)[-4_000::100]

    signals = scored.signals(rows)

    each = [{name for name, holds in signals.items() if holds[place]} for place in range(len(rows))]
    assert each == [scored.explain(row).signals for row in rows]
    assert len(set(map(frozenset, each))) > 3


def honest_days(world, configuration):
    batches = (detect(inputs, configuration) for _, inputs in world.history.batches())
    return reference_days(merged([peaks_of(each, np.arange(len(each.score))) for each in batches]), world.labels)


@pytest.mark.parametrize("blend", ["share", "rank-sum"])
def test_models_that_have_ranked_no_day_yet_do_not_flood_the_queue(world, blend):
    promoted = replace(world.configuration, settings=Settings(blend=blend))
    reference = calibrate(world.stream, promoted, honest_days(world, Configuration()))
    risks = honest_days(world, replace(promoted, reference=reference))["risk"].to_numpy()

    assert (risks >= 99.9).mean() < 0.003 < (risks >= 99).mean()


def test_reasons_name_no_value_twice_and_count_no_zero_days():
    world = trained("calls")
    scored = detect(list(world.history.batches())[-1][1], world.configuration)

    reasons = {reason for row in np.argsort(scored.score)[-600::6] for reason in scored.explain(row).reasons()}

    assert any("unfamiliar country" in reason and "destination (" in reason for reason in reasons)
    assert not [reason for reason in reasons if re.search(r"(\(\w+\)).*\1| 0 days", reason)]
