"""What an event typically costs in each segment and currency."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from scoring.columns import to_codes, to_matrix
from scoring.compiled import kernel
from scoring.profile.tables import metric_table
from scoring.streams import Stream

SEGMENT = np.dtype([("charges", "<i8"), ("mean_log_charge", "<f8")])
MEMORY = 50_000
SETTLED = 200


@dataclass
class Charges:
    states: dict[tuple[str, str], bytes] = field(default_factory=dict)
    """By segment and currency."""

    def annotate(self, stream: Stream, deltas: pa.Table, learn: bool = True) -> pa.Table:
        """Adds each delta's `typical_charge`, which scales the floors of money to any currency and tariff."""
        segment_codes, segments = to_codes(deltas["segment"])
        currency_codes, currencies = to_codes(deltas["currency"])
        pairs, group = np.unique(segment_codes * len(currencies) + currency_codes, return_inverse=True)
        keys = [(segments[pair // len(currencies)], currencies[pair % len(currencies)]) for pair in pairs]
        states = np.frombuffer(b"".join(self.states.get(key, bytes(SEGMENT.itemsize)) for key in keys), SEGMENT).copy()
        usage = to_matrix(deltas["usage"], np.float32, len(stream.metrics))
        typical = _typical_charges(states, group, usage[:, metric_table(stream)["is_money"]].sum(axis=1), learn)
        self.states.update(zip(keys, (state.tobytes() for state in states), strict=True))
        return deltas.append_column("typical_charge", pa.array(typical))


@kernel
def _typical_charges(states: np.ndarray, group: np.ndarray, charges: np.ndarray, learn: bool) -> np.ndarray:
    """A moving geometric mean, on which any one charge has a bounded pull."""
    typical = np.zeros(len(charges), np.float32)
    for row in range(len(charges)):
        state = states[group[row]]
        if charges[row] > 0 and (learn or not state.charges):
            state.charges += 1
            step = np.log(charges[row]) - state.mean_log_charge
            if state.charges > SETTLED:
                step = min(max(step, -2.0), 2.0)
            state.mean_log_charge += step / min(state.charges, MEMORY)
        if state.charges:
            typical[row] = np.exp(state.mean_log_charge)
    return typical
