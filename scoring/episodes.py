"""What passes the cut on one account is one case, until it pauses for long enough."""

import numpy as np

from scoring.clock import DAY

EPISODE_GAP = 2 * DAY


def episode_openings(accounts: np.ndarray, days: np.ndarray) -> np.ndarray:
    """Whether each row begins an episode. The rows are in order of account, then day."""
    opens = np.ones(len(accounts), bool)
    opens[1:] = (accounts[1:] != accounts[:-1]) | (np.diff(days) > EPISODE_GAP // DAY)
    return opens
