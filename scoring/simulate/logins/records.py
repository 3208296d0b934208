"""Writes logins as an identity provider would."""

import numpy as np
import pyarrow as pa

from scoring.simulate import networks, text
from scoring.simulate.events import Events
from scoring.simulate.logins.agents import agent_text
from scoring.simulate.logins.users import DEVICES
from scoring.simulate.population import Population


def settle(people: Population, logins: Events) -> Events:
    time = np.floor(logins["time"]).astype(np.int64)
    return {**logins, "time": time, "end": time, "loss": np.zeros(len(time))}


def write(logins: Events) -> dict[str, pa.Array]:
    return {
        "status": text.named(("failure", "success"), logins["success"]),
        "ip": networks.ip_text(logins["address"]),
        "asn": networks.asn_text(logins["address"]),
        "country": networks.country_text(logins["address"]),
        "user_agent": agent_text(logins["agent"]),
        "device": text.glue("d", logins["device"] + DEVICES),
    }
