"""The bytes of what accounts have in common. It has a fixed size: when it is full, the least used links give way."""

import io
from typing import NamedTuple

import numpy as np

FORMAT = 1

MOST_LINKS = 6
MOST_COMPONENTS = 5
MOST_BINS = 8
GROUPS = 3
CELLS = GROUPS * MOST_BINS
"""A cell is a group and a bin."""
NO_CELL = CELLS
WAYS = 4

# Times here are minutes since 1970.
HOUR, DAY = 60, 24 * 60

EVENT, FRAUD, LEGIT = range(3)
OBSERVATION = np.dtype(
    [
        ("account", "<u8"),
        ("links", "<u8", (MOST_LINKS,)),
        ("time", "<i4"),
        ("credit", "<f4", (MOST_LINKS,)),
        ("weight", "<f4"),
        ("charge", "<f4"),
        ("cells", "u1", (MOST_COMPONENTS,)),
        ("segment", "u1"),
        ("kind", "u1"),
        ("fresh", "?"),
        ("miss", "?"),
        ("hit", "?"),
    ],
    align=True,
)
"""An event, or what a label says of one: `credit` for each link, and `weight` in the fraud signature.

An event's `charge` is a payment's amount. A label's is that amount over its account's mean.
"""

LINK = np.dtype(
    [
        ("tag", "<u4"),
        ("clock", "<i4"),
        ("behind", "<u4"),
        ("events", "<f4"),
        ("misses", "<f4"),
        ("burst", "<f4"),
        ("usual_events", "<f4"),
        ("usual_misses", "<f4"),
        ("accounts", "<u8"),
        ("missed_accounts", "<u8"),
        ("all_accounts", "<u8"),
        ("campaign", "<u8"),
    ],
    align=True,
)

REPUTATION = np.dtype(
    [
        ("tag", "<u4"),
        ("account", "<u4"),
        ("first", "<i4"),
        ("previous", "<i4"),
        ("latest", "<i4"),
        ("last", "<i4"),
        ("run", "<f4"),
        ("fraud", "<f4"),
        ("legit", "<f4"),
    ]
)

ACCOUNT = np.dtype(
    [
        ("tag", "<u4"),
        ("clock", "<i4"),
        ("events", "<f4"),
        ("weight", "<f4"),
        ("first_cells", "u1", (MOST_COMPONENTS,)),
        ("was_hit", "?"),
    ],
    align=True,
)

HOURS_A_WEEK = 7 * 24
SEGMENT = np.dtype(
    [
        ("clock", "<i4"),
        ("behind", "<u4"),
        ("hours", "<i4"),
        ("level", "<f4"),
        ("accounts", "<u8"),
        ("usual", "<f4", (HOURS_A_WEEK,)),
    ]
)

LINK_VIEW = np.dtype(
    [
        (name, "<f4")
        for name in (
            "accounts",
            "all_accounts",
            "growth",
            "miss_share",
            "heat",
            "burst",
            "daily_events",
            "reputation",
            "fraud",
            "since_fraud",
            "run_of_frauds",
            "since_latest_fraud",
            "since_previous_fraud",
            "since_first_fraud",
        )
    ]
)
"""What an event is told about each of its links. Ages are in days."""
NEVER_DAYS = 9999.0

NO_PART, TARGETED, HIT = range(3)
CROWD_VIEW = np.dtype(
    [
        ("campaign", "<i8"),
        ("movement", "<f4"),
        ("reputation", "<f4"),
        ("heat", "<f4"),
        ("usual", "<f4", (MOST_COMPONENTS,)),
        ("fraud", "<f4", (MOST_COMPONENTS,)),
        ("rarity", "<f4", (MOST_LINKS,)),
        ("cells", "u1", (MOST_COMPONENTS,)),
        ("part", "u1"),
        ("hottest", "u1"),
        ("miss", "?"),
    ],
    align=True,
)
"""What an event is told about everyone else."""


class Crowd(NamedTuple):
    links: np.ndarray
    reputations: np.ndarray
    accounts: np.ndarray
    segments: np.ndarray
    starts: np.ndarray
    """By component, an account's first cell and a later cell. NO_CELL as the first stands for any account."""
    fraud_cells: np.ndarray
    everyone: np.ndarray
    """One link that every account is counted in."""

    @classmethod
    def blank(cls) -> "Crowd":
        return cls(
            np.zeros(2**19, LINK),
            np.zeros(2**17, REPUTATION),
            np.zeros(2**19, ACCOUNT),
            np.zeros(2**8, SEGMENT),
            np.zeros((MOST_COMPONENTS, CELLS + 1, CELLS)),
            np.zeros((MOST_COMPONENTS, CELLS)),
            np.zeros(1, LINK),
        )

    def to_bytes(self) -> bytes:
        arrays = {"format": np.array(FORMAT)}
        for name, table in self._asdict().items():
            used = np.flatnonzero(table["tag"]) if "tag" in (table.dtype.names or ()) else np.arange(len(table))
            arrays |= {name: table.take(used, axis=0), f"{name}_rows": used.astype(np.int32)}
        np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Crowd":
        crowd, arrays = cls.blank(), np.load(io.BytesIO(stored), allow_pickle=False)
        if arrays["format"] != FORMAT:
            raise ValueError(f"The stored links have format {arrays['format']}, and this release reads {FORMAT}.")
        for name, table in crowd._asdict().items():
            table[arrays[f"{name}_rows"]] = arrays[name]
        return crowd
