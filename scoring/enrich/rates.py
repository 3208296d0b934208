"""Prices from the operator's rate deck, by longest prefix."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.enrich.ranges import LONGEST, POWERS, calling_codes, first_four, left_aligned
from scoring.texts import matches

DEAR_MULTIPLE = 10


@dataclass(frozen=True)
class Deck:
    """Nested prefixes flattened into intervals of numbers, so that a look-up is one binary search."""

    source: pa.Table
    starts: np.ndarray
    prices: np.ndarray
    """NaN where no prefix applies."""
    dear_from: float

    def price(self, digits: pa.Array) -> np.ndarray:
        return self.prices[np.searchsorted(self.starts, left_aligned(digits)[0], side="right") - 1]


_latest: Deck | None = None


def deck_of(rates: pa.Table) -> Deck:
    """The same deck comes with every chunk of an import, and comparing it is far quicker than preparing it."""
    global _latest
    deck = _latest
    if deck is None or not (deck.source is rates or deck.source.equals(rates)):
        deck = _latest = _flatten(rates)
    return deck


def _flatten(rates: pa.Table) -> Deck:
    prefixes = rates["prefix"].cast(pa.string()).combine_chunks()
    usable = pc.and_(matches(prefixes, r"[1-9]\d{0,14}"), rates["price"].is_valid().combine_chunks())
    firsts, lengths = left_aligned(prefixes.filter(usable))
    prices = rates["price"].filter(usable).cast(pa.float64()).to_numpy()
    starts = np.unique(np.concatenate([[0], firsts, firsts + POWERS[LONGEST - lengths]]))
    flat = np.full(len(starts), np.nan)
    for length in np.unique(lengths):  # Shortest first, so that longer prefixes overwrite.
        rows = np.flatnonzero(lengths == length)
        rows = rows[np.argsort(firsts[rows], kind="stable")]
        before = np.searchsorted(firsts[rows], starts, side="right") - 1
        inside = (before >= 0) & (starts < firsts[rows[before]] + POWERS[LONGEST - length])
        flat[inside] = prices[rows[before[inside]]]
    return Deck(rates, starts, flat, DEAR_MULTIPLE * _ordinary_price(firsts, prices))


def _ordinary_price(firsts: np.ndarray, prices: np.ndarray) -> float:
    """The lower quartile among countries. Each counts once, or one with 100,000 prefixes would be the whole deck."""
    heads = first_four(firsts)
    countries = heads // POWERS[4 - calling_codes().code_length[heads]]
    charged = prices > 0
    typical = [
        np.quantile(prices[charged & (countries == each)], 0.5, method="lower")
        for each in np.unique(countries[charged])
    ]
    return float(np.quantile(typical, 0.25, method="lower")) if typical else np.inf
