"""Browser and system families. Versions are left out, so that a browser that updates itself stays the same."""

import re
from functools import lru_cache

import pyarrow as pa

from scoring.texts import distinct

LONGEST_AGENT = 1000
"""Whoever signs in chooses the text, so the work spent on it is bounded."""
SUMMARY = re.compile(r"([A-Za-z][A-Za-z ]*?)(?: [\d.]+)? / ([A-Za-z][A-Za-z ]*?) ?[\d.]*")
"""Auth0 and Entra keep only their own reading of the agent: "Chrome 127.0.0 / Windows 10"."""


def browsers_and_systems(agents: pa.ChunkedArray) -> dict[str, pa.Array]:
    values, places = distinct(agents)
    families = [_families(agent[:LONGEST_AGENT]) for agent in values.to_pylist()]
    return {
        "browser": pa.array([browser for browser, _ in families], pa.string()).take(places),
        "system": pa.array([system for _, system in families], pa.string()).take(places),
    }


@lru_cache(maxsize=50_000)
def _families(agent: str) -> tuple[str | None, str | None]:
    if summary := SUMMARY.fullmatch(agent):
        return summary[1], summary[2]
    import ua_parser

    found = ua_parser.parser(agent, ua_parser.Domain.USER_AGENT | ua_parser.Domain.OS)
    return found.user_agent.family if found.user_agent else None, found.os.family if found.os else None
