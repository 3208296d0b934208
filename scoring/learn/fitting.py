"""Fits XGBoost and an Isolation Forest with their own libraries, and turns their trees into plain arrays."""

import json

import numpy as np
import xgboost
from sklearn.ensemble import IsolationForest

from scoring.detectors import FOREST
from scoring.features import DATED, features_of
from scoring.learn.examples import Examples
from scoring.models import Model
from scoring.streams import Stream
from scoring.trees import Tree, Trees

FEWEST_ROUNDS, MOST_ROUNDS, DEPTH = 50, 150, 5
BOOSTING = {
    "objective": "binary:logistic",
    "max_depth": DEPTH,
    "eta": 0.15,
    "subsample": 0.8,
    "colsample_bynode": 0.3,
    "min_child_weight": 0.5,
    "max_delta_step": 2,
    "lambda": 3,
    "base_score": 0.01,
    "max_bin": 256,
    "seed": 0,
}
FOREST_TREES, FOREST_DEPTH = 32, 11


def fit_boosted(stream: Stream, examples: Examples, kept: np.ndarray) -> Model:
    """To the examples that are `kept`. Its ranks are still to be taken."""
    examples = examples.where(kept)
    examples.matrix[[name in DATED for name in features_of(stream)]] = 0
    rows = xgboost.QuantileDMatrix(examples.matrix.T, examples.is_fraud, weight=examples.weights)
    # Few frauds support few trees, and every tree costs each event time.
    rounds = np.clip(2 * np.sqrt(examples.weights[examples.is_fraud].sum()), FEWEST_ROUNDS, MOST_ROUNDS)
    booster = xgboost.train(BOOSTING, rows, int(rounds))
    described = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    offset = float(np.log(0.01 / 0.99))
    features, trees = _compact(tuple(features_of(stream)), [_boosted_tree(each) for each in described], DEPTH)
    return Model(features, trees, offset, [], bytes(booster.save_raw("ubj")))


def fit_forest(stream: Stream, examples: Examples, kept: np.ndarray) -> Model:
    """On the logs of account-relative features only."""
    features = features_of(stream)
    relative = np.array([feature.relative for feature in features.values()])
    forest = isolation_forest(FOREST.scaled(examples.matrix[np.ix_(relative, kept)]).T)
    return Model(
        *_compact(tuple(np.compress(relative, list(features)).tolist()), forest_trees(forest), FOREST_DEPTH), 0.0, []
    )


def isolation_forest(rows: np.ndarray) -> IsolationForest:
    return IsolationForest(n_estimators=FOREST_TREES, max_samples=min(2**FOREST_DEPTH, len(rows)), random_state=0).fit(
        rows
    )


def forest_trees(forest: IsolationForest) -> list[Tree]:
    """A node's value is minus the depth that its rows can expect, over the number of trees."""
    trees = []
    for estimator in forest.estimators_:
        tree = estimator.tree_
        rows = tree.n_node_samples
        # What a search in a tree of so many rows takes on average (Liu, Ting and Zhou, 2008).
        further = np.where(
            rows > 2, 2 * (np.log(np.maximum(rows - 1, 1)) + np.euler_gamma - (rows - 1) / rows), rows - 1
        )
        value = -(tree.compute_node_depths() - 1 + further) / len(forest.estimators_)
        rounded = tree.threshold.astype(np.float32)
        threshold = np.where(rounded > tree.threshold, np.nextafter(rounded, np.float32(-np.inf)), rounded)
        trees.append(Tree(tree.children_left, tree.children_right, tree.feature, threshold, value))
    return trees


def _boosted_tree(described: dict[str, list[float]]) -> Tree:
    left, right, feature = (
        np.array(described[name], int) for name in ("left_children", "right_children", "split_indices")
    )
    conditions, cover = np.array(described["split_conditions"], np.float32), np.array(described["sum_hessian"])
    value = conditions.astype(float)
    for node in np.flatnonzero(left >= 0)[::-1]:
        children = [left[node], right[node]]
        value[node] = np.average(value[children], weights=cover[children])
    # XGBoost sends a row right from the threshold on.
    return Tree(left, right, feature, np.nextafter(conditions, np.float32(-np.inf)), value)


def _compact(names: tuple[str, ...], trees: list[Tree], depth: int) -> tuple[tuple[str, ...], Trees]:
    """Keeps only the features that some tree asks about."""
    used = np.unique(np.concatenate([[0], *(tree.feature[tree.left >= 0] for tree in trees)]))
    renumbered = [
        Tree(tree.left, tree.right, np.searchsorted(used, tree.feature), tree.threshold, tree.value) for tree in trees
    ]
    return tuple(names[index] for index in used), Trees.of(renumbered, depth)
