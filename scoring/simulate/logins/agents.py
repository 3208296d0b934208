"""Browsers, and the versions that they go through."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from scoring.simulate import text
from scoring.simulate.draws import by_weight


class Browser(NamedTuple):
    template: str
    version: int  # when the run starts
    days_a_release: float
    # Relative shares.
    phones: float = 0
    computers: float = 0
    tools: float = 0


WINDOWS = "Mozilla/5.0 (Windows NT 10.0; Win64; x64"
MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)"
ANDROID = "Mozilla/5.0 (Linux; Android 10; K)"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X)"
BLINK = "AppleWebKit/537.36 (KHTML, like Gecko)"
WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko)"

BROWSERS = (
    Browser(f"{WINDOWS}) {BLINK} Chrome/#.0.0.0 Safari/537.36", 143, 28, computers=48, tools=45),
    Browser(f"{WINDOWS}) {BLINK} Chrome/#.0.0.0 Safari/537.36 Edg/#.0.0.0", 143, 28, computers=15, tools=4),
    Browser(f"{WINDOWS}; rv:#.0) Gecko/20100101 Firefox/#.0", 146, 28, computers=6, tools=10),
    Browser(f"{MAC} {BLINK} Chrome/#.0.0.0 Safari/537.36", 143, 28, computers=15, tools=6),
    Browser(f"{MAC} {WEBKIT} Version/26.# Safari/605.1.15", 3, 60, computers=13),
    Browser(f"Mozilla/5.0 (X11; Linux x86_64) {BLINK} Chrome/#.0.0.0 Safari/537.36", 143, 28, computers=3, tools=8),
    Browser(f"{IPHONE} {WEBKIT} Version/26.# Mobile/15E148 Safari/604.1", 3, 60, phones=48, tools=5),
    Browser(f"{IPHONE} {WEBKIT} CriOS/#.0.0.0 Mobile/15E148 Safari/604.1", 143, 28, phones=9),
    Browser(f"{ANDROID} {BLINK} Chrome/#.0.0.0 Mobile Safari/537.36", 143, 28, phones=36, tools=7),
    Browser(f"{ANDROID} {BLINK} SamsungBrowser/#.0 Chrome/136.0.0.0 Mobile Safari/537.36", 29, 120, phones=7),
    Browser("python-requests/2.#.0", 32, np.inf, computers=0.2, tools=10),
    Browser("okhttp/4.#.0", 12, np.inf, phones=0.5, tools=5),
)
VERSIONS = 10_000


def agent(used_by: str, choice: np.ndarray, lateness: np.ndarray, day: np.ndarray) -> np.ndarray:
    """A browser of `phones`, `computers` or `tools` at its version on that day, from two uniform draws."""
    browser = by_weight([getattr(each, used_by) for each in BROWSERS], choice)
    first, cycle = np.array([(each.version, each.days_a_release) for each in BROWSERS])[browser].T
    # Most devices update within a week or two, and a few run months behind.
    days_behind = 10 * lateness + 110 * lateness**8
    return browser * VERSIONS + (first + (day - days_behind) / cycle).astype(np.int64)


def agent_text(agents: np.ndarray) -> pa.Array:
    distinct, index = np.unique(agents, return_inverse=True)
    names = [BROWSERS[each // VERSIONS].template.replace("#", str(each % VERSIONS)) for each in distinct]
    return text.named(names, index)
