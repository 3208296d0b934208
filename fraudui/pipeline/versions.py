"""Versions coming into force, and getting their reference ranks."""

from datetime import datetime
from functools import lru_cache

import pyarrow as pa

from fraudui.labels.scoring import STOOD
from fraudui.store import bulk
from fraudui.store.models import Sequencer, ShardBatch
from fraudui.tuning.models import Version
from scoring.calibration import MOST_PEAKS, calibrate
from scoring.configuration import Configuration
from scoring.detectors import DETECTORS
from scoring.streams import Stream

PEAKS = pa.schema(
    {
        "account_key": pa.int64(),
        "day": pa.int32(),
        "segment": pa.string(),
        "points": pa.large_binary(),
        "usual": pa.large_binary(),
        "habits": pa.large_binary(),
    }
    | dict.fromkeys(DETECTORS, pa.float64())
)


def activate(sequencer: Sequencer, version: Version) -> None:
    version.position = sequencer.position
    version.save(update_fields=["position"])
    sequencer.version = version


def recalibrate(sequencer: Sequencer, events: int) -> None:
    sequencer.version = Version.objects.create(stream=sequencer.stream, position=sequencer.position)
    sequencer.calibrated_at = events


def configuration_for(stream: Stream, batch: ShardBatch) -> Configuration | None:
    """None while other shards have yet to score the account-days that the batch's version is to be fitted to."""
    versions = Version.objects.filter(pk=batch.version_id)
    if created := versions.filter(reference__isnull=False).values_list("created", flat=True).first():
        return _frozen(batch.version_id, created)
    if ShardBatch.objects.filter(stream=stream.name, pk__lt=batch.pk).exclude(version=batch.version_id).exists():
        return None
    version = versions.select_for_update(no_key=True).get()
    if version.reference is None:
        version.reference = calibrate(
            stream, version.configuration(), honest_peaks(stream, version.position or 0)
        ).to_json()
        version.save(update_fields=["reference"])
    return version.configuration()


def configuration_in_force(stream: Stream) -> Configuration:
    fitted = Version.objects.filter(stream=stream.name, reference__isnull=False, position__isnull=False)
    newest = fitted.order_by("position", "pk").values_list("pk", "created").last()
    return _frozen(*newest) if newest else Configuration()


@lru_cache(maxsize=8)
def _frozen(version_id: int, created: datetime) -> Configuration:
    """`created` tells apart versions that have one id, before and after a restore."""
    return Version.objects.get(pk=version_id, created=created).configuration()


def honest_peaks(stream: Stream, position: int) -> pa.Table:
    """As `scoring.calibration.reference_days` picks them, by the labels that stood at the position."""
    return bulk.fetch_table(
        f"""SELECT {bulk.column_list(PEAKS.names)} FROM store_peak peak
            WHERE stream = %(stream)s AND settled AND NOT EXISTS (
                SELECT FROM labels_label label
                WHERE label.account_key = peak.account_key AND label = 'fraud' AND {STOOD}
                AND date '1970-01-01' + day BETWEEN start::date AND "end"::date)
            ORDER BY day DESC, account_key LIMIT {MOST_PEAKS}""",
        {"stream": stream.name, "now": position},
        PEAKS,
    )
