"""Prices calls and writes them as a switch would."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.simulate import networks, places, text
from scoring.simulate.calls import numbers
from scoring.simulate.calls.lines import ACTIVE, ANSWERED, STATUSES, Trait
from scoring.simulate.draws import runs, stable
from scoring.simulate.events import HOUR, MINUTE, Events, join, take
from scoring.simulate.population import Population

LONGEST_CALL = 4 * HOUR
ROAMING_RATE = 0.25
METERED_SHARE = 0.08
UPDATE_EVERY = 5 * MINUTE


def settle(people: Population, calls: Events) -> Events:
    time = np.floor(calls["time"]).astype(np.int64)
    duration = np.ceil(np.minimum(calls["duration"], LONGEST_CALL)).astype(np.int64) * (calls["status"] == ANSWERED)
    plan = 0.8 + 0.2 * (stable(people.salt, Trait.PLAN, people.customer) * 3 // 1)
    roaming = people.among("mobile")[calls["account"]] & (calls["origin"] != places.HOME)
    rate = numbers.rate(calls["number"]) * plan[calls["account"]] * ~calls["incoming"] + ROAMING_RATE * roaming
    settled = {**calls, "time": time, "duration": duration, "rate": rate, "end": time + duration}
    return {**settled, "loss": _cost(settled)}


def _cost(calls: Events) -> np.ndarray:
    return (np.ceil(calls["duration"] / MINUTE) * calls["rate"]).round(4)


def with_running_totals(people: Population, calls: Events) -> Events:
    """Some customers' switches report a call's total so far while it is up."""
    metered = (stable(people.salt, Trait.METERED, people.customer) < METERED_SHARE)[calls["account"]]
    updates = metered * (np.maximum(calls["duration"] - 1, 0) // UPDATE_EVERY)
    final = {**calls, "event": np.arange(len(updates)), "updated": np.where(updates > 0, calls["end"], -1)}
    call, nth = runs(updates)
    so_far = take(final, call)
    so_far["duration"] = (nth + 1) * UPDATE_EVERY
    so_far["updated"] = so_far["end"] = so_far["time"] + so_far["duration"]
    so_far["status"] = np.full(len(call), ACTIVE)
    return join(final, so_far)


def write(calls: Events) -> dict[str, pa.Array]:
    digits = text.glue(calls["number"])
    return {
        "number": pc.if_else(pa.array(calls["number"] > numbers.LAST_EXTENSION), text.glue("+", digits), digits),
        "direction": text.named(("out", "in"), calls["incoming"]),
        "duration": pa.array(calls["duration"].astype(float)),
        "cost": pa.array(_cost(calls)),
        "currency": pa.repeat("USD", len(digits)),
        "status": text.named(STATUSES, calls["status"]),
        "ip": networks.ip_text(calls["address"]),
        "origin": text.named(places.CODES, calls["origin"]),
    }
