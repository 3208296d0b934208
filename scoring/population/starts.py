"""Where a signature starts: each component from the accounts whose first event fell in the same bin."""

import numpy as np

from scoring.compiled import kernel_step
from scoring.population.layout import MOST_BINS, NO_CELL

PRIOR_EVENTS = 100
PRIOR_INCIDENTS = 20
LARGEST_LEARNED_SHARE = 0.5


@kernel_step
def _share(counts: np.ndarray, cell: int, prior: float, strength: float) -> tuple[float, float]:
    total = 0.0
    for other in range(cell - cell % MOST_BINS, cell - cell % MOST_BINS + MOST_BINS):
        total += counts[other]
    return (counts[cell] + strength * prior) / (total + strength), total


@kernel_step
def usual_share(starts: np.ndarray, component: int, first_cell: int, cell: int, declared: float) -> float:
    anyone = _share(starts[component, NO_CELL], cell, declared, PRIOR_EVENTS)[0]
    if first_cell == NO_CELL:
        return anyone
    # Halfway, because a fraudster chooses an account's first event.
    return (anyone + _share(starts[component, first_cell], cell, anyone, PRIOR_EVENTS)[0]) / 2


@kernel_step
def fraud_share(fraud_cells: np.ndarray, component: int, cell: int, declared: float) -> float:
    """Labels move it only part of the way, so that unknown kinds of fraud keep their chance."""
    learned = _share(fraud_cells[component], cell, declared, PRIOR_INCIDENTS)[0]
    return declared + LARGEST_LEARNED_SHARE * (max(learned, 0.0) - declared)
