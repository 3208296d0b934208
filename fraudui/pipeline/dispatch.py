"""From the sequencer to the shards."""

from functools import partial

import numpy as np
import pyarrow as pa
from django.db import transaction

from fraudui.pipeline.locks import SHARDS
from fraudui.stack.wake import wake
from fraudui.store import bulk
from fraudui.store.models import Sequencer
from fraudui.store.payloads import pack
from scoring.columns import to_array, to_codes
from scoring.population import Population
from scoring.streams import Stream


def with_population(stream: Stream, deltas: pa.Table, learn: bool = True) -> pa.Table:
    stored = bulk.fetch(
        "SELECT segment, currency, state FROM store_segmentstate WHERE stream = %s AND segment = ANY(%s)",
        [stream.name, to_codes(deltas["segment"])[1]],
    )
    population = Population({(segment, currency): state for segment, currency, state in stored})
    deltas = population.annotate(stream, deltas, learn)
    if learn:
        rows = [{"segment": key[0], "currency": key[1], "state": state} for key, state in population.states.items()]
        bulk.upsert(
            "store_segmentstate", pa.Table.from_pylist(rows), ["stream", "segment", "currency"], stream=stream.name
        )
    return deltas


def dispatch(sequencer: Sequencer, deltas: pa.Table, *, backfill: bool, replay: bool = False) -> None:
    shard_of = to_array(deltas["account_key"]) % SHARDS
    for shard in np.unique(shard_of).tolist():
        part = deltas.filter(shard_of == shard)
        bulk.execute(
            """INSERT INTO store_shardbatch (stream, shard, position, version_id, replay, backfill, size, payload)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %b)""",
            [
                sequencer.stream,
                shard,
                sequencer.position,
                sequencer.version_id,
                replay,
                backfill,
                len(part),
                pack(part, "lz4"),
            ],
        )
        transaction.on_commit(partial(wake, "pipeline.score", sequencer.stream, shard))
