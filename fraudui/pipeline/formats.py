"""Refusing stored state that another release wrote. Read as this release's, it would give plausible, wrong scores."""

import numpy as np

from fraudui.pipeline.versions import configuration_in_force
from fraudui.store import bulk
from scoring.population.layout import FORMAT as CROWD_FORMAT
from scoring.profile.layout import FORMAT, PROFILE
from scoring.stored import OtherFormat, check_format
from scoring.streams import Stream


def read_profiles(states: bytes, count: int) -> np.ndarray:
    """Every format begins with its number."""
    check_format("profiles", int.from_bytes(states[:2], "little"), FORMAT)
    if len(states) != count * PROFILE.itemsize:
        raise OtherFormat(f"Some stored profiles are not of the size of format {FORMAT}, which this release reads.")
    profiles = np.frombuffer(states, PROFILE)
    check_format("profiles", int(profiles["format"][np.argmax(profiles["format"] != FORMAT)]), FORMAT)
    return profiles


def check_crowd(stored: int) -> None:
    check_format("cross-account counts", stored, CROWD_FORMAT)


def refusal_of(stream: Stream) -> str:
    """Why the stream cannot be scored, if it is for a format. It looks at one profile only."""
    try:
        for (stored,) in bulk.fetch("SELECT DISTINCT format FROM store_crowdpart WHERE stream = %s", [stream.name]):
            check_crowd(stored)
        for (state,) in bulk.fetch("SELECT state FROM store_profile LIMIT 1"):
            read_profiles(state, 1)
        configuration_in_force(stream)
    except OtherFormat as refusal:
        return str(refusal)
    return ""
