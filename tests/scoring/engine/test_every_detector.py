"""One set of checks for all detectors, in all streams, with trained models, lists and rules in force."""

import numpy as np
import pytest

from scoring.columns import to_array
from scoring.configuration import Configuration
from scoring.deltas import deltas_of
from scoring.detectors import DETECTORS
from scoring.engine import detect, score
from scoring.history import History
from scoring.population import Population
from scoring.profile.layout import PROFILE, blank_profiles
from scoring.reconcile import in_known_order, reconcile
from scoring.streams import STREAMS
from tests.scoring.engine.traffic import at, records_of
from tests.scoring.engine.trained import trained

pytestmark = pytest.mark.parametrize("stream", STREAMS.values(), ids=list(STREAMS))


def scores_of(world, deltas, size, labels=None):
    """Every step in batches of `size`."""
    chunks = [deltas[first : first + size] for first in range(0, len(deltas), size)] or [deltas]
    history = History.of(Population(world.stream, lists=world.lists), chunks, labels)
    parts = [detect(inputs, world.configuration) for _, inputs in history.batches(*range(0, len(deltas), size))]
    blend = np.concatenate([part.score for part in parts])
    return {name: np.concatenate([part.scores[name] for part in parts]) for name in DETECTORS} | {"blend": blend}


def test_any_batching_gives_the_same_scores(stream):
    world = trained(stream.name)
    whole = scores_of(world, world.deltas, 10**9, world.labels)

    assert all(np.ptp(scores) > 0 for scores in whole.values()), "Each detector should have something to say."
    np.testing.assert_equal(scores_of(world, world.deltas, 2_003, world.labels), whole)
    np.testing.assert_equal(scores_of(world, world.deltas[:40], 1), {name: each[:40] for name, each in whole.items()})


def test_no_score_depends_on_a_later_record_or_label(stream):
    world = trained(stream.name)
    row = len(world.deltas) * 4 // 5
    known = world.labels.filter(to_array(world.labels["known_at"]) < world.deltas["known"][row].as_py())
    whole = scores_of(world, world.deltas, 10**9, world.labels)

    assert 0 < len(known) < len(world.labels)
    np.testing.assert_equal(
        scores_of(world, world.deltas[:row], 10**9, known), {name: each[:row] for name, each in whole.items()}
    )


def test_all_that_is_kept_of_an_account_is_at_most_1800_bytes(stream):
    world = trained(stream.name)
    deltas = History.of(Population(stream), [world.deltas]).deltas
    accounts, profile_of = np.unique(to_array(deltas["account_key"]), return_inverse=True)
    half, profiles = len(deltas) // 2, blank_profiles(len(accounts))
    whole = score(stream, world.configuration, profiles.copy(), profile_of, deltas)
    score(stream, world.configuration, profiles, profile_of[:half], deltas[:half])
    stored = profiles.tobytes()
    rest = score(stream, world.configuration, np.frombuffer(stored, PROFILE).copy(), profile_of[half:], deltas[half:])

    assert len(stored) <= 1800 * len(accounts)
    np.testing.assert_equal(rest.score, whole.score[half:])


def odd_rows(stream, shape):
    contact = {"number": "+252615550001", "ip": "10.0.0.1", "merchant": "shop"}[stream.contact]
    sizes = [name for name in ("duration", "cost", "amount") if name in stream.fields]
    if shape == "bare":
        return [{"account": "a", "time": at(nth / 7)} for nth in range(200)]
    if shape == "constant":
        return [{"account": "a", "time": at(0), stream.contact: contact} | dict.fromkeys(sizes, 0)] * 500
    extremes = {"duration": [0, 0.001, 86_400 * 20], "cost": [0, 1e-9, -5, 1e11], "amount": [1e11, 0, 1e-9, -1e11, 3]}
    return [
        {"account": "a", "time": at(nth if nth % 50 else -7000), stream.contact: contact}
        | {name: f"{extremes[name][nth % len(extremes[name])]:.9f}" for name in sizes}
        for nth in range(300)
    ]


@pytest.mark.parametrize("shape", ["empty", "bare", "constant", "extreme"])
def test_scores_are_finite_and_can_be_explained_on_any_input(stream, shape):
    world = trained(stream.name)
    records = records_of(odd_rows(stream, shape), stream.name)[: 0 if shape == "empty" else None]
    deltas = deltas_of(stream, reconcile(stream, in_known_order(stream, records)))
    for configuration in world.configuration, Configuration():
        ((_, inputs),) = History.of(Population(stream, lists=world.lists), [deltas]).batches()
        scored = detect(inputs, configuration)

        assert len(scored.risk) == len(deltas)
        assert all(np.isfinite(each).all() for each in (*scored.scores.values(), scored.score))
        assert ((scored.risk >= 0) & (scored.risk < 100)).all()
        for row in np.argsort(scored.score)[-3:]:
            assert "nan" not in repr(scored.explain(row).to_json())


def test_each_detector_gives_a_reason_for_its_highest_score_and_the_parts_add_up(stream):
    world = trained(stream.name)
    history = History.of(Population(stream, lists=world.lists), [world.deltas], world.labels)
    batches = [detect(inputs, world.configuration) for _, inputs in history.batches()]
    for name in DETECTORS:
        scored = max(batches, key=lambda each: each.scores[name].max())
        row = int(scored.scores[name].argmax())
        breakdown = scored.explain(row)

        assert next(each.reasons for each in breakdown.findings if each.detector == name), name
        assert sum(each.share for each in breakdown.findings) == pytest.approx(1)
        assert breakdown.score == pytest.approx(scored.scores["ratios"][row], rel=1e-4, abs=1e-4)
