"""Versions coming into force, and getting their reference ranks."""

import pyarrow as pa

from fraudui.store import bulk
from fraudui.store.models import Sequencer, ShardBatch
from fraudui.tuning.models import Version
from scoring.calibration import MOST_PEAKS, calibrate
from scoring.engine import Configuration
from scoring.reference import Reference
from scoring.streams import Stream

PEAKS = pa.schema([("day", pa.int32()), ("segment", pa.string()), ("points", pa.large_binary())])


def activate(sequencer: Sequencer, version: Version) -> None:
    version.position = sequencer.position
    version.save(update_fields=["position"])
    sequencer.version = version


def recalibrate(sequencer: Sequencer, events: int) -> None:
    sequencer.version = Version.objects.create(stream=sequencer.stream, position=sequencer.position)
    sequencer.calibrated_at = events


def configuration_for(stream: Stream, batch: ShardBatch) -> Configuration | None:
    """None while other shards have yet to score the account-days that the batch's version is to be fitted to."""
    version = batch.version
    if version.reference is None:
        if ShardBatch.objects.filter(stream=stream.name, pk__lt=batch.pk).exclude(version=version).exists():
            return None
        version = Version.objects.select_for_update(no_key=True).get(pk=version.pk)
    if version.reference is None:
        version.reference = calibrate(stream, version.weights, _honest_peaks(version)).to_json()
        version.save(update_fields=["reference"])
    return Configuration(version.weights, version.cut, Reference.from_json(version.reference))


def _honest_peaks(version: Version) -> pa.Table:
    return bulk.fetch_table(
        """SELECT day, segment, points FROM store_peak peak
           WHERE stream = %s AND settled AND NOT EXISTS (
               SELECT FROM labels_label label
               WHERE label.account_key = peak.account_key AND label = 'fraud' AND position <= %s
               AND date '1970-01-01' + day BETWEEN start::date AND "end"::date)
           ORDER BY day DESC, account_key LIMIT %s""",
        [version.stream, version.position, MOST_PEAKS],
        PEAKS,
    )
