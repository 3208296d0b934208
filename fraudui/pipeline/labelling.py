"""What the sequencer does when labels are given or taken back: links learn, and the accounts' profiles are rebuilt."""

from itertools import groupby

import numpy as np
import pyarrow as pa

from fraudui.labels.models import Label
from fraudui.pipeline.population import teach
from fraudui.pipeline.replay import HISTORY, rebuild_profiles
from fraudui.store.events import events_of_accounts
from fraudui.store.models import LogEntry, Sequencer
from scoring.columns import to_array
from scoring.deltas import replayed_deltas
from scoring.labelling import LABELS
from scoring.streams import Stream

SIGNED = LABELS.append(pa.field("sign", pa.float32()))


def apply_label_entries(stream: Stream, sequencer: Sequencer, entries: list[LogEntry]) -> None:
    """Takes the leading entries that come from one case, or from none.

    A rebuild sees what all the labels of its step have taught, so which go together must not depend on timing.
    """
    stored = Label.objects.in_bulk([entry.subject for entry in entries])
    case_of = {pk: label.case_id for pk, label in stored.items()}
    entries = list(next(groupby(entries, lambda entry: case_of.get(entry.subject)))[1])
    sequencer.position = entries[-1].position
    taken = LogEntry.objects.filter(stream=stream.name, position__range=(entries[0].position, sequencer.position))
    taken.update(clock=sequencer.clock)
    rows = [
        vars(label) | {"sign": -1 if label.retracted_position == entry.position else 1}
        for entry in entries
        # An account that has been erased takes its labels with it.
        if (label := stored.get(entry.subject))
    ]
    if not rows:
        return
    labels = pa.Table.from_pylist(rows, SIGNED)
    spans = labels.group_by("account_key").aggregate([("start", "min"), ("end", "max")])
    accounts, since, until = (to_array(column) for column in spans.columns)
    events = events_of_accounts(stream, accounts, np.maximum(since - HISTORY, 0), until)
    teach(stream, sequencer, replayed_deltas(stream, events), labels)
    rebuild_profiles(stream, sequencer, accounts)
