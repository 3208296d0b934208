"""Who falls in a segment, and segments that usage suggests."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scoring.columns import to_array
from scoring.history import History
from scoring.inputs import Inputs
from scoring.profile.baselines import SETTLED_DAYS
from scoring.rules import Clause, Rule
from scoring.streams.declaration import TIME_HABITS

MOST_SEGMENTS, MOST_CLAUSES = 5, 3
FEWEST_ACCOUNTS, SMALLEST_SHARE = 10, 0.02
LEAST_GAIN = 0.05
"""The part of all variance that a split must explain."""
TENFOLD = 0.5
"""Ten times the volume sets accounts as far apart as this difference in a habit's share."""


def latest_of(history: History) -> Inputs:
    """Each account at its last event."""

    def last(inputs: Inputs) -> Inputs:
        from_the_end = np.unique(to_array(inputs.deltas["account_key"])[::-1], return_index=True)[1]
        return inputs.take(np.sort(len(inputs) - 1 - from_the_end))

    return last(Inputs.joined([last(inputs) for _, inputs in history.batches()]))


def suggest_segments(accounts: Inputs) -> list[Rule]:
    """Clusters settled accounts with a tree that predicts their usage from itself, so that each cluster is a rule."""
    # Imported late, since it takes a second to load.
    from sklearn.tree import DecisionTreeRegressor

    accounts = accounts.take(np.flatnonzero(accounts.context["history_days"] >= SETTLED_DAYS))
    if len(accounts) < 2 * FEWEST_ACCOUNTS:
        return []
    # The hours of one day or week would move an account from segment to segment.
    habits = [habit for habit in accounts.stream.habits if habit not in TIME_HABITS]
    noun, words = accounts.stream.name, {"daily_events": ("light use", "heavy use")}
    words |= {f"share_{habit.name}": (f"few {noun} {habit.label}", f"many {noun} {habit.label}") for habit in habits}
    usage = accounts.matrix(tuple(words)).T
    spread = np.column_stack([TENFOLD * np.log10(1 + usage[:, 0].clip(min=0)), usage[:, 1:]])
    tree = DecisionTreeRegressor(
        max_depth=MOST_CLAUSES,
        max_leaf_nodes=MOST_SEGMENTS,
        min_samples_leaf=max(FEWEST_ACCOUNTS, int(SMALLEST_SHARE * len(usage))),
        min_impurity_decrease=LEAST_GAIN * spread.var(axis=0).mean(),
        random_state=0,
    ).fit(usage, spread)
    settled = Clause("history_days", ">=", SETTLED_DAYS)
    leaves = (leaf for leaf in _leaves(tree.tree_, list(words), 0, {}) if leaf)
    rules = [Rule(_name(leaf, words), (*leaf, settled)) for leaf in leaves]
    names = [rule.name for rule in rules]
    return [
        Rule(f"{rule.name} {names[: place + 1].count(rule.name)}", rule.clauses) if names.count(rule.name) > 1 else rule
        for place, rule in enumerate(rules)
    ]


def _leaves(tree: Any, fields: list[str], node: int, bounds: dict[tuple[str, str], float]) -> Iterator[list[Clause]]:
    if tree.children_left[node] < 0:
        yield [Clause(field, comparison, value) for (field, comparison), value in bounds.items()]
        return
    field, value = fields[tree.feature[node]], float(f"{tree.threshold[node]:.2g}")
    yield from _leaves(tree, fields, tree.children_left[node], bounds | {(field, "<="): value})
    yield from _leaves(tree, fields, tree.children_right[node], bounds | {(field, ">"): value})


def _name(clauses: list[Clause], words: dict[str, tuple[str, str]]) -> str:
    parts: dict[str, str] = {}
    for clause in clauses:
        low, high = words[clause.field]
        between = low.replace("light", "medium").replace("few", "some", 1)
        parts[clause.field] = between if clause.field in parts else high if clause.comparison == ">" else low
    return ", ".join(parts.values()).capitalize()
