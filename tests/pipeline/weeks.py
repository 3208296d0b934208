"""Three honest weeks of calls and a night of premium ones, in parts that can arrive apart."""

from datetime import datetime, timedelta

from tests.cases import traffic
from tests.cases.traffic import ATTACK_SIZE, VICTIM

HONEST, ATTACK = traffic.calls()[:-ATTACK_SIZE], traffic.calls()[-ATTACK_SIZE:]
OTHER_ATTACK = [row | {"number": f"+2526123456{place:02}"} for place, row in enumerate(ATTACK)]


def time_of(row):
    return datetime.fromisoformat(row["time"])


def later(rows, **shift):
    """The same calls made again."""
    moved = timedelta(**shift)
    return [row | {"id": f"{row['id']}+{moved}", "time": (time_of(row) + moved).isoformat()} for row in rows]


def honest_call(time, **changes):
    return HONEST[0] | {"id": f"at {time}", "account": VICTIM, "time": time.isoformat()} | changes
