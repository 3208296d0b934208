"""An account's fixed-size state. It depends on the account's events and labels, never on a version."""

from scoring.profile.advance import Features, advance
from scoring.profile.layout import PROFILE, WINDOWS, blank_profiles

__all__ = ["PROFILE", "WINDOWS", "Features", "advance", "blank_profiles"]
