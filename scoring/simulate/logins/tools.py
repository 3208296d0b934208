"""What account thieves work with."""

import numpy as np
from numpy.typing import ArrayLike

from scoring.simulate import networks, places
from scoring.simulate.draws import chance
from scoring.simulate.events import DAY, Events, events
from scoring.simulate.logins.agents import agent
from scoring.simulate.logins.users import DEVICES
from scoring.simulate.networks import Access
from scoring.simulate.scene import Scene


def addresses(scene: Scene, count: int, *, at_home: float, rented: float) -> np.ndarray:
    """Shares of them are in the victims' country, and on rented servers; the rest are other people's connections."""
    place, host = scene.assets(count)
    sort, provider = np.divmod(host * 100, 1)
    access = np.select([sort < 100 * rented, sort % 5 == 0], [Access.HOSTING, Access.MOBILE], Access.BROADBAND)
    return networks.address(places.hostile(place, at_home), access, provider, place * 10**6 % 1)


def attempts(
    scene: Scene, account: ArrayLike, time: np.ndarray, address: ArrayLike, success: ArrayLike, *, scripted: bool
) -> Events:
    """A person keeps one browser and its cookie. A script often drops cookies, and may rotate its agent."""
    rng, count = scene.rng, len(time)
    rotates, drops_cookies = scripted & chance(rng, 0.5, 2)
    choice, lateness = rng.random((2, count if rotates else 1))
    used_by = "tools" if scripted else rng.choice(["computers", "phones"], p=[0.75, 0.25])
    return events(
        account=account,
        time=time,
        success=success,
        address=address,
        agent=agent(used_by, choice, lateness, time[:1] / DAY),
        device=rng.integers(DEVICES, size=count if drops_cookies or rotates else 1),
    )
