"""Columns that the engine works out from an event's fields. Streams and rules can name them like any other."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import to_array, to_times, with_columns
from scoring.streams import Stream

RANGE_DIGITS = 3
"""A range is a thousand numbers."""


def with_shared_values(stream: Stream, events: pa.Table) -> pa.Table:
    """`range` and `talk` for calls, and `network` for logins."""
    if "number" in stream.fields:
        # A fraudster earns nothing from an ordinary number at home, and honest mass notices come from those.
        pays = pc.or_kleene(events["international"], events["dear"])
        number = pc.if_else(pays, events["number"], pa.scalar(None, pa.string()))
        prefix = pc.utf8_slice_codeunits(number, 0, -RANGE_DIGITS)
        unconnected = pc.if_else(pc.is_in(events["status"], pa.array(["unanswered", "failed"])), 0.0, None)
        talk = pc.coalesce(events["duration"], unconnected)
        return with_columns(events, range=pc.binary_join_element_wise(prefix, "*", ""), talk=talk)
    if "asn" in stream.fields:
        network = pc.binary_join_element_wise("AS", events["asn"], "")
        if network.null_count:
            block = pc.replace_substring_regex(events["ip"], r"^(\d+\.\d+)\.\d+\.\d+$", r"\1.0.0/16")
            block = pc.replace_substring_regex(block, r"^([0-9a-f]+:[0-9a-f]+):.*", r"\1::/32")
            network = pc.coalesce(network, pc.if_else(pc.equal(block, events["ip"]), None, block))
        return with_columns(events, network=network)
    return events


def with_circumstances(stream: Stream, deltas: pa.Table, zone: str) -> pa.Table:
    """The local `hour` and `weekday`, and money in typical charges: `charge`, and for calls `price` a minute."""
    local = pc.local_timestamp(to_times(to_array(deltas["start"])).cast(pa.timestamp("us", zone)))
    columns = {"hour": pc.hour(local).cast(pa.int8()), "weekday": pc.day_of_week(local).cast(pa.int8())}
    if stream.money:
        with np.errstate(all="ignore"):
            charge = to_array(deltas[stream.money], missing=np.nan) / to_array(deltas["typical_charge"])
            columns["charge"] = np.where(np.isfinite(charge), charge, np.nan).clip(max=1e9).astype(np.float32)
        if stream.has_duration:
            minutes = np.ceil(to_array(deltas["duration"], missing=np.nan) / 60)
            columns["price"] = columns["charge"] / np.where(minutes > 0, minutes, np.nan).astype(np.float32)
    return with_columns(deltas, **columns)
