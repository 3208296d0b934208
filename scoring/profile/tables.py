"""A stream's declaration, in the form that kernels read."""

from functools import cache

import numpy as np

from scoring.population.layout import GROUPS, MOST_BINS
from scoring.profile.layout import FORMAT, MOST_METRICS, MOST_REMEMBERED, SIGNATURE_BYTES, WINDOWS
from scoring.streams import Kind, Stream

METRIC = np.dtype(
    [
        ("floors", "f4", (len(WINDOWS),)),
        ("newcomer_share", "f4"),
        ("lasting", "f4"),
        ("memory", "i4"),
        ("accrues", "?"),
        ("overlaps", "?"),
        ("is_money", "?"),
        ("is_volume", "?"),
        ("is_infrastructure", "?"),
    ],
    align=True,
)
MEMORY = np.dtype(
    [("start", "i4"), ("end", "i4"), ("link", "i4"), ("infrastructure", "?"), ("vouches", "?")], align=True
)
COMPONENT = np.dtype(
    [
        ("start", "i4"),
        ("bins", "i4"),
        ("usual", "f4", (MOST_BINS,)),
        ("fraud", "f4", (MOST_BINS,)),
        ("memory", "i4", (MOST_BINS,)),
        ("is_novelty", "?"),
    ],
    align=True,
)


@cache
def metric_table(stream: Stream) -> np.ndarray:
    _must_fit(stream, "metrics", len(stream.metrics), MOST_METRICS)
    infrastructure = {memory.name for memory in stream.memories if memory.infrastructure}
    rows = [
        (
            each.floors,
            each.newcomer_share,
            each.lasting,
            _memory_index(stream, each.new),
            bool(each.sums),
            each.overlaps,
            stream.unit(each) is Kind.MONEY,
            each.newcomer_share < 0.5 and each.new not in infrastructure,
            each.new in infrastructure,
        )
        for each in stream.metrics
    ]
    return np.array(rows, METRIC)


@cache
def memory_table(stream: Stream) -> np.ndarray:
    ends = np.cumsum([memory.size for memory in stream.memories])
    _must_fit(stream, "memories", ends[-1], MOST_REMEMBERED)
    links = {link.memory: index for index, link in enumerate(stream.links)}
    rows = [
        (end - each.size, end, links.get(each.name, -1), each.infrastructure, each.vouches)
        for each, end in zip(stream.memories, ends, strict=True)
    ]
    return np.array(rows, MEMORY)


@cache
def component_table(stream: Stream) -> np.ndarray:
    table, start = np.zeros(len(stream.components), COMPONENT), 0
    for row, component in zip(table, stream.components, strict=True):
        bins = component.bins
        row["start"], row["bins"], row["is_novelty"] = start, len(bins), component.is_novelty
        row["usual"][: len(bins)], row["fraud"][: len(bins)] = np.array([(each.usual, each.fraud) for each in bins]).T
        row["memory"][: len(bins)] = [_memory_index(stream, each.new) for each in bins]
        start += len(bins) * (GROUPS if component.conditional else 1)
    _must_fit(stream, "components", start, SIGNATURE_BYTES)
    return table


def _memory_index(stream: Stream, name: str | None) -> int:
    return [memory.name for memory in stream.memories].index(name) if name else -1


def _must_fit(stream: Stream, what: str, needed: int, room: int) -> None:
    if needed > room:
        raise ValueError(f"The {what} of {stream.name} do not fit in profile format {FORMAT}.")
