"""Draws account-days that opened no case. Riskier bands are drawn more densely, since most missed fraud is there."""

from datetime import date, timedelta
from random import SystemRandom
from typing import Any

from django.db import transaction

from fraudui.audit.actions import audit
from fraudui.console.learning.spot_checks import BANDS, DAYS, DRAWN
from fraudui.console.models import Run, SpotCheck, SpotRound
from fraudui.console.runs import report
from fraudui.console.studies.past import Past
from fraudui.store import bulk
from scoring.clock import DAY, to_micros
from scoring.learn.shortfall import Shortfall

EPOCH = date(1970, 1, 1)
DRAW = """
    SELECT band, size, account_key, day FROM (
        SELECT *, count(*) OVER (PARTITION BY band) AS size,
               row_number() OVER (PARTITION BY band ORDER BY random()) AS place
        FROM (SELECT account_key, day, width_bucket(risk, %(edges)s::float8[]) - 1 AS band FROM store_peak peak
              WHERE stream = %(stream)s AND day BETWEEN %(first)s AND %(last)s
              AND NOT EXISTS (
                  SELECT FROM cases_case c WHERE c.account_key = peak.account_key AND state <> 'withdrawn' AND EXISTS (
                      SELECT FROM jsonb_array_elements(episodes) episode
                      WHERE day BETWEEN (episode->>0)::bigint / %(day)s AND (episode->>1)::bigint / %(day)s))
              AND NOT EXISTS (
                  SELECT FROM cases_touch t WHERE t.account_key = peak.account_key AND hit
                  AND t.time::date = date '1970-01-01' + day)) days) drawn
    WHERE place <= %(drawn)s"""


def study(run: Run) -> dict[str, Any]:
    last = to_micros(Past(run).clock) // DAY - 1
    report(run, "Drawing", 0.3)
    period = {"first": last - DAYS + 1, "last": last}
    edges = [lowest for lowest, _ in BANDS]
    rows = bulk.fetch(DRAW, {"stream": run.stream, "edges": edges, "drawn": DRAWN, "day": DAY, **period})
    if not rows:
        raise Shortfall(f"The last {DAYS} whole days have no account-day without a case.")
    # In any order, so that a check's place does not tell its judge how risky it was.
    SystemRandom().shuffle(rows)
    sizes = {band: size for band, size, *_ in rows}
    with transaction.atomic():
        report(run, "Saving", 1)
        drawn = SpotRound.objects.create(
            stream=run.stream,
            sizes=[sizes.get(band, 0) for band in range(len(BANDS))],
            **{f"{end}_day": EPOCH + timedelta(days=day) for end, day in period.items()},
        )
        SpotCheck.objects.bulk_create(
            SpotCheck(round=drawn, band=band, account_key=key, day=EPOCH + timedelta(days=day))
            for band, _, key, day in rows
        )
        audit(run.author, "sample.drawn", drawn.pk, stream=run.stream)
    return {"round": drawn.pk}
