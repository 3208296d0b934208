"""The product's blend beside simpler methods and beside itself less one detector, all from one run."""

import pyarrow as pa

from scoring.backtest import Backtest
from scoring.blend import CLASSIC, blend, weights_of
from scoring.columns import to_array, with_columns

PEERS = ("ratios", "xgboost", "forest", "rank-sum")


def with_methods(result: Backtest) -> tuple[pa.Table, list[str]]:
    """The outcomes with a column for each method, and the methods' names."""
    weights, outcomes = weights_of(result.configuration), result.outcomes
    weights = {name: weight for name, weight in weights.items() if to_array(outcomes[name]).max() > 0}
    rarities = {name: to_array(outcomes[name]).clip(min=0) for name in weights}
    added = {"rank-sum": blend("rank-sum", CLASSIC, rarities)} if CLASSIC.keys() <= weights.keys() else {}
    for absent in weights:
        added[f"without {absent}"] = blend(
            "share", {name: weights[name] for name in weights if name != absent}, rarities
        )
    return with_columns(outcomes, **added), ["score", *weights, *added]
