"""Writes payments as a card issuer would, in the currency that it bills in."""

import numpy as np
import pyarrow as pa

from scoring.simulate import places, text
from scoring.simulate.events import Events
from scoring.simulate.payments import merchants
from scoring.simulate.population import Population


def settle(people: Population, payments: Events) -> Events:
    time = np.floor(payments["time"]).astype(np.int64)
    amount = np.maximum(payments["amount"], 0.5).round(2)
    return {**payments, "time": time, "end": time, "amount": amount, "loss": amount * ~payments["declined"]}


def write(payments: Events) -> dict[str, pa.Array]:
    return {
        "amount": pa.array(payments["amount"]),
        "currency": pa.repeat("USD", len(payments["amount"])),
        "merchant": text.identifier("M", payments["merchant"]),
        "status": text.named(("approved", "declined"), payments["declined"]),
        "country": text.named(places.CODES, merchants.country(payments["merchant"])),
    }
