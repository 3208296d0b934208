"""Deltas and labels, as the crowd sees them."""

import numpy as np
import pyarrow as pa

from scoring.clock import MINUTE
from scoring.columns import Matcher, to_array
from scoring.hashing import hash_column, hash_rows
from scoring.labelling import are, covered
from scoring.population.layout import FRAUD, LEGIT, MOST_BINS, NO_CELL, OBSERVATION
from scoring.streams import Stream

EVENTS_FOR_FULL_CREDIT = 3


def link_keys(stream: Stream, index: int, deltas: pa.Table) -> np.ndarray:
    link = stream.links[index]
    scope = np.repeat(hash_column(pa.array([f"{stream.name} link {link.name}"])), len(deltas))
    if link.field is None:
        return scope
    return hash_rows([deltas[link.field]], scope) * to_array(deltas[link.field].is_valid())


def observations_of(stream: Stream, deltas: pa.Table) -> np.ndarray:
    matches = Matcher(deltas)
    seen = np.zeros(len(deltas), OBSERVATION)
    seen["account"], seen["time"] = to_array(deltas["account_key"]), to_array(deltas["until"]) // MINUTE
    seen["segment"] = hash_column(deltas["segment"]) & 0xFF
    seen["fresh"] = to_array(deltas["fresh"])
    if stream.size and stream.size == stream.money:
        seen["charge"] = np.nan_to_num(to_array(deltas["charge"])).clip(min=0)
    seen["miss"], seen["hit"] = matches(stream.campaigns.miss), matches(stream.campaigns.hit)
    linkable = ~to_array(deltas["allowed"])
    for index, link in enumerate(stream.links):
        seen["links"][:, index] = link_keys(stream, index, deltas) * (matches(link.where) & linkable)

    seen["cells"] = NO_CELL
    group = np.zeros(len(deltas), np.uint8)
    for index, component in enumerate(stream.components):
        cells = np.full(len(deltas), NO_CELL, np.uint8)
        first = group * MOST_BINS * component.conditional
        for place, each in enumerate(component.bins[:1] if component.is_novelty else component.bins):
            cells += (first + place - cells) * matches(each.where)  # quicker than a masked copy
        if index == 0:
            groups = [each.group for each in component.bins]
            group = np.array(groups + [0] * (NO_CELL + 1 - len(groups)), np.uint8)[cells]
        seen["cells"][:, index] = cells
    return seen


def lessons_of(
    stream: Stream, events: np.ndarray, starts: np.ndarray, labels: pa.Table
) -> tuple[np.ndarray, np.ndarray]:
    """What labels teach, and the label behind each lesson. `events` are all of their accounts', with their `starts`.

    A victim goes on with its life during a fraud, so a link that it used before earns nothing. Nor does a
    single touch among hundreds, such as each stranger whom a robocall rang.
    """
    (rows, label), is_fraud = covered(events["account"].view(np.int64), starts, labels), are(labels, "fraud")
    seen, size = events.take(rows), np.bincount(label)[label]
    seen["kind"], seen["weight"] = np.where(is_fraud[label], FRAUD, LEGIT), 1 / size
    seen["charge"] /= np.maximum(_mean_charge_so_far(events)[rows], 1e-6)
    began = np.full(len(is_fraud), np.iinfo(np.int32).max)
    np.minimum.at(began, label, seen["time"])
    for index, link in enumerate(stream.links):
        may_be_ordinary = np.flatnonzero(is_fraud[label] & ((size > 1) | (not link.can_be_breached)))
        touches = hash_rows([seen["links"][:, index]], label)
        _, last, count = np.unique(touches[::-1], return_index=True, return_counts=True)
        last = len(seen) - 1 - last
        credit = np.zeros(len(seen))
        credit[last] = np.minimum(1, count / np.clip(size[last] / 10, 1, EVENTS_FOR_FULL_CREDIT)) ** 3
        if len(may_be_ordinary):
            credit[may_be_ordinary] *= _first_use(events, seen[may_be_ordinary], index) >= began[label[may_be_ordinary]]
        seen["credit"][:, index] = credit
    return seen, label


def _mean_charge_so_far(events: np.ndarray) -> np.ndarray:
    order = np.argsort(events["account"], kind="stable")
    first = np.searchsorted(events["account"][order], events["account"][order])
    totals, means = np.append(0, np.cumsum(events["charge"][order], dtype=float)), np.empty(len(events))
    means[order] = (totals[1:] - totals[first]) / (np.arange(len(events)) + 1 - first)
    return means


def _first_use(events: np.ndarray, seen: np.ndarray, index: int) -> np.ndarray:
    pairs = hash_rows([events["links"][:, index]], events["account"])
    order = np.lexsort((events["time"], pairs))
    return events["time"][order][np.searchsorted(pairs[order], hash_rows([seen["links"][:, index]], seen["account"]))]
