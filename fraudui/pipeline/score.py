"""The third step, one worker a shard: profiles, peaks and cases commit together with the batches that they used up."""

from itertools import takewhile

import numpy as np
import pyarrow as pa
from django.db import transaction

from fraudui.pipeline import locks
from fraudui.pipeline.accept import CHUNK_RECORDS
from fraudui.pipeline.campaigns import update_campaigns
from fraudui.pipeline.casework import update_cases
from fraudui.pipeline.formats import read_profiles
from fraudui.pipeline.replay import request_replays
from fraudui.pipeline.versions import configuration_for
from fraudui.store import bulk
from fraudui.store.counts import add_to_imports
from fraudui.store.models import ShardBatch
from fraudui.store.payloads import unpack
from scoring.columns import to_array, to_binary
from scoring.engine import Scored, score
from scoring.peaks import AT_RATIOS_PEAK, HIGHEST, peaks_of
from scoring.profile.layout import blank_profiles
from scoring.streams import Stream

MOST_BATCHES = 500
IS_HIGHER = " OR ".join(f"excluded.{name} > old.{name}" for name in HIGHEST)
RAISED_PEAK = ", ".join(
    [f"{name} = greatest(old.{name}, excluded.{name})" for name in HIGHEST]
    + [
        f"{name} = CASE WHEN excluded.ratios > old.ratios THEN excluded.{name} ELSE old.{name} END"
        for name in AT_RATIOS_PEAK
    ]
)


def waiting_shards(stream: Stream) -> list[int]:
    """The one that has waited longest comes first."""
    query = "SELECT shard FROM store_shardbatch WHERE stream = %s GROUP BY shard ORDER BY min(id)"
    return [shard for (shard,) in bulk.fetch(query, [stream.name])]


@transaction.atomic
def score_step(stream: Stream, shard: int, most: int = MOST_BATCHES) -> bool:
    """Whether it did anything."""
    batches = _next_batches(stream, shard, most) if locks.try_lock(stream.name, shard) else []
    configuration = configuration_for(stream, batches[0]) if batches else None
    if configuration is None:
        return False
    first = batches[0]
    payloads = bulk.fetch(
        """WITH used AS (DELETE FROM store_shardbatch WHERE id = ANY(%s) RETURNING *)
           SELECT payload FROM used ORDER BY id""",
        [[batch.pk for batch in batches]],
    )
    deltas = pa.concat_tables(unpack(payload) for (payload,) in payloads).combine_chunks()
    accounts, profile_of = np.unique(to_array(deltas["account_key"]), return_inverse=True)

    if first.replay:
        profiles, kept = blank_profiles(len(accounts)), np.unique(profile_of[to_array(deltas["adopted"])])
        honest = ~to_array(deltas["fraud"])
        scored = score(stream, configuration, profiles, profile_of[honest], deltas.filter(honest))
        reported = to_array(scored.deltas["reported"])
    else:
        profiles, kept = _load_profiles(accounts), np.arange(len(accounts))
        scored = score(stream, configuration, profiles, profile_of, deltas)
        reported = ~scored.late

    bulk.upsert(
        "store_profile",
        pa.table({"account_key": accounts[kept], "state": to_binary(profiles.take(kept))}),
        ["account_key"],
    )
    peaks = peaks_of(scored, np.flatnonzero(reported))
    bulk.upsert("store_peak", peaks, ["account_key", "day"], RAISED_PEAK, IS_HIGHER, stream=stream.name)
    _update_queue(scored, reported, batches)
    return True


def _update_queue(scored: Scored, reported: np.ndarray, batches: list[ShardBatch]) -> None:
    """Live records and a backfill are scored together, but only a live record's case is due or tells anyone."""
    is_backfill = np.array([batch.backfill for batch in batches])
    firsts = np.flatnonzero(np.append(True, is_backfill[1:] != is_backfill[:-1]))
    starts = np.cumsum([0, *(batch.size for batch in batches)])[firsts]
    for first, rows in zip(firsts, np.split(np.arange(len(reported)), starts[1:]), strict=True):
        batch, queued = batches[first], rows[(reported & scored.queued)[rows]]
        update_campaigns(scored, rows[(reported & (scored.campaign != 0))[rows]], batch)
        if len(queued) or first == firsts[-1]:
            update_cases(scored, queued, batch)
        if scored.late[rows].any():
            late = scored.deltas.take(rows[scored.late[rows]])
            request_replays(scored.stream, late, batch.backfill)
            add_to_imports(to_array(late["import_id"]), late=np.ones(len(late), bool))


def _next_batches(stream: Stream, shard: int, most: int) -> list[ShardBatch]:
    waiting = ShardBatch.objects.filter(stream=stream.name, shard=shard).defer("payload").order_by("pk")
    batches = list(waiting[:most])
    if not batches or batches[0].replay:
        return batches[:1]
    alike = list(takewhile(lambda batch: batch.version_id == batches[0].version_id and not batch.replay, batches))
    return alike[: max(1, int(np.searchsorted(np.cumsum([batch.size for batch in alike]), CHUNK_RECORDS, "right")))]


def _load_profiles(accounts: np.ndarray) -> np.ndarray:
    profiles = blank_profiles(len(accounts))
    keys, states = bulk.fetch(
        """SELECT string_agg(int8send(account_key), ''), string_agg(state, '')
           FROM store_profile WHERE account_key = ANY(%s)""",
        [accounts],
    )[0]
    if keys:
        profiles[np.searchsorted(accounts, np.frombuffer(keys, ">i8"))] = read_profiles(states, len(keys) // 8)
    return profiles
