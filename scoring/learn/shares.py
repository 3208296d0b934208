"""Each detector's weight in the blend, from what it made of incidents that no model was trained on."""

import numpy as np

PRIOR_INCIDENTS = 4
"""Few, since most incidents are plain to every detector and say nothing of their weights."""
FLOOR = 0.1
"""Of its built-in weight. Labels hold only known fraud, and the next kind may need any detector."""
SURE = 3.5
STEPS = 30


def fit_shares(rarities: dict[str, np.ndarray], built_in: dict[str, float]) -> dict[str, float]:
    """`rarities` has each detector's peak for each incident. Expectation-maximisation of their blended ranks."""
    prior = np.array([built_in[name] for name in rarities])
    prior /= prior.sum()
    odds, weights = 10 ** np.minimum(np.array(list(rarities.values())).T, SURE), prior
    for _ in range(STEPS):
        parts = weights * odds
        credit = (parts / parts.sum(axis=1, keepdims=True)).sum(axis=0)
        weights = (credit + PRIOR_INCIDENTS * prior) / (len(odds) + PRIOR_INCIDENTS)
    return dict(zip(rarities, np.maximum(weights, FLOOR * prior).tolist(), strict=True))
