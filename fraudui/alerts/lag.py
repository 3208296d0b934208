"""How long records have waited to be scored.

The log does not date its entries, so each look notes the newest waiting position. The lag is the age of the oldest
note that scoring has not passed: never more than the truth, and less by at most the time between two looks.
"""

from datetime import datetime

from django.db import connection
from django.db.models import Min
from django.utils import timezone

from fraudui.alerts.models import Sighting


def waiting_since() -> dict[str, datetime]:
    """Only the streams that have something waiting."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT head.stream, head.position, least(coalesce(done.position, 0),
                      (SELECT min(position) - 1 FROM store_shardbatch WHERE stream = head.stream))
               FROM store_loghead head LEFT JOIN store_sequencer done USING (stream)"""
        )
        streams = cursor.fetchall()
    for stream, head, scored in streams:
        Sighting.objects.filter(stream=stream, position__lte=scored).delete()
        if head > scored:
            seen = Sighting(stream=stream, position=head, time=timezone.now())
            Sighting.objects.bulk_create([seen], ignore_conflicts=True)
    return dict(Sighting.objects.values_list("stream").annotate(Min("time")))
