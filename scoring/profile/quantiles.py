"""Tracked quantiles of the log of an event's size, after Chen, Lambert and Pinheiro (2000)."""

from scoring.compiled import kernel_step
from scoring.profile.layout import QUANTILES
from scoring.profile.windows import Profile

MEMORY = 100
LARGEST_PULL, SIZES_TO_BOUND = 2.5, 5
NEIGHBOURHOOD = 0.3
# Ties, such as one fixed price, would drive the density to 0 or to infinity.
LEAST_DENSITY, FIRST_DENSITY, FIRST_SPREAD = 0.1, 0.3, 3.0


@kernel_step
def track(profile: Profile, size: float, trust: float) -> None:
    is_first = profile.sizes == 0
    profile.sizes = min(profile.sizes + trust, MEMORY)
    weight = trust / (profile.sizes + 2)
    for index in range(len(QUANTILES)):
        if is_first:
            profile.quantiles[index] = size + FIRST_SPREAD * (QUANTILES[index] - 0.5)
            profile.densities[index] = FIRST_DENSITY
            continue
        estimate = profile.quantiles[index]
        is_near = abs(size - estimate) <= NEIGHBOURHOOD
        profile.quantiles[index] += (
            weight / max(profile.densities[index], LEAST_DENSITY) * (QUANTILES[index] - (size <= estimate))
        )
        profile.densities[index] += weight * (is_near / (2 * NEIGHBOURHOOD) - profile.densities[index])


@kernel_step
def track_mean(profile: Profile, size: float, trust: float) -> None:
    """After `track`. One size has a bounded pull."""
    bounded = min(size, LARGEST_PULL * profile.mean_size) if profile.sizes > SIZES_TO_BOUND else size
    profile.mean_size += trust / profile.sizes * (bounded - profile.mean_size)
