"""A link takes several accounts to become hot. Those that it touched just before are part of its campaign too."""

from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa

from fraudui.cases.models import Case
from fraudui.store import bulk, partitions
from scoring.columns import holds, to_array, with_columns
from scoring.derived import with_shared_values
from scoring.reconcile import event_schema
from scoring.streams import Stream

LONGEST, SHORTEST = timedelta(days=1), timedelta(minutes=1)
MOST_SEARCHED = 1_000_000
"""Links have no index, so a busy stream's run-up is shortened to about so many events."""
MOST_FOUND = 1_000
TESTS = {"range": "number ^@ rtrim(%(value)s, '*')", "network": "'AS' || asn = %(value)s"}
# Only what was known before the case's first event: how much else is stored by now is a matter of timing.
EARLIER = """store_event WHERE stream = %(stream)s AND time BETWEEN %(since)s AND %(until)s AND ended <= %(until)s
             AND known < %(known)s"""


def run_up_of(stream: Stream, case: Case, field: str, known: datetime) -> pa.Table:
    schema, given = event_schema(stream), {"stream": stream.name, "until": case.opened, "known": known}
    partitions.summarise_times(stream, case.opened - LONGEST, case.opened)
    ((pace,),) = bulk.fetch(f"SELECT count(*) FROM {EARLIER}", given | {"since": case.opened - SHORTEST})
    length = min(SHORTEST * max(MOST_SEARCHED / max(pace, 1), 1), LONGEST)
    events = bulk.fetch_table(
        f"""SELECT {bulk.column_list(schema.names)} FROM {EARLIER}
            AND {TESTS.get(field, f'"{field}" = %(value)s')} ORDER BY time DESC, key LIMIT {MOST_FOUND}""",
        given | {"since": case.opened - length, "value": case.account},
        schema,
    )
    events, campaigns = with_shared_values(stream, events), stream.campaigns
    missed = holds(campaigns.miss, events)
    # Only a hit that followed a miss on the same account is surely the campaign's.
    was_missed = np.isin(to_array(events["account_key"]), to_array(events["account_key"])[missed])
    hit = holds(campaigns.hit, events) & was_missed & (not campaigns.hits_open_cases)
    return with_columns(events, hit=hit, scored_as_hit=pa.nulls(len(events), pa.bool_())).filter(missed | hit)
