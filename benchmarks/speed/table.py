"""The rows that parts give, as Markdown."""

import os
import platform
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

HEADER = "| Work | fraudui | Compared with | Ratio | Target | Met |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    work: str
    figure: str
    peer: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool | None = None
    is_fault: bool = False
    """A wrong result, which fails the run. A missed target does not."""

    def __str__(self) -> str:
        ratio = "" if self.ratio is None else f"{self.ratio:.2f}x"
        met = "" if self.met is None else "yes" if self.met else "no"
        return f"| {' | '.join([self.work, self.figure, self.peer, ratio, self.target, met])} |"


def rate_row(work: str, rate: float, peer: str, peer_rate: float, least: float | None = None, more: str = "") -> Row:
    """Both rates are in records a second. `least` is the target for their ratio."""
    ratio = rate / peer_rate
    target, met = (f"{least:g}x", ratio >= least) if least else ("", None)
    return Row(work, f"{rate:,.0f}/s{more and ', '}{more}", f"{peer}: {peer_rate:,.0f}/s", ratio, target, met)


def percentile(values: Sequence[float], share: float) -> float:
    """One of the values themselves, so that an infinite one can stand for what never came."""
    return float(np.quantile(values, share, method="inverted_cdf"))


def hardware() -> str:
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    model = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), None)
    return (
        f"{model or platform.machine()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}; load {os.getloadavg()[0]:.1f} at the start"
    )
