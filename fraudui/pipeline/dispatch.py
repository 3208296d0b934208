"""From the sequencer to the shards."""

from functools import partial

import numpy as np
import pyarrow as pa
from django.db import transaction

from fraudui.pipeline.locks import SHARDS
from fraudui.stack.wake import wake
from fraudui.store import bulk
from fraudui.store.models import Sequencer
from fraudui.store.payloads import pack_quickly
from scoring.columns import to_array


def dispatch(sequencer: Sequencer, deltas: pa.Table, *, backfill: bool, replay: bool = False) -> None:
    shard_of = to_array(deltas["account_key"]) % SHARDS
    sizes, deltas = np.bincount(shard_of), deltas.take(np.argsort(shard_of.astype(np.uint8), kind="stable"))
    for shard in np.flatnonzero(sizes).tolist():
        part = deltas.slice(sizes[:shard].sum(), sizes[shard])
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
                pack_quickly(part),
            ],
        )
        transaction.on_commit(partial(wake, "pipeline.score", sequencer.stream, shard))
