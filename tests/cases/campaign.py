from datetime import timedelta

from fraudui.cases.models import Case, Touch
from fraudui.pipeline.summaries import summarise
from fraudui.store.models import Event
from scoring.streams import STREAMS
from tests.cases.bare import bare_case
from tests.cases.traffic import NIGHT
from tests.pipeline.feeding import feed

COSTS = {"called-1": 3, "called-2": 1, "called-3": 4, "rung": None}


def one_ring_campaign():
    """A range that rang four accounts, of which three called back."""
    lure = {"number": "+22245780001", "currency": "GBP", "time": NIGHT.isoformat(), "direction": "in", "duration": 0}
    back = lure | {"time": (NIGHT + timedelta(minutes=9)).isoformat(), "direction": "out", "duration": 20}
    rows = [lure | {"id": "ring", "account": account} for account in COSTS]
    feed(rows + [back | {"id": "back", "account": account, "cost": cost} for account, cost in COSTS.items() if cost])
    Case.objects.update(state="withdrawn")
    case = bare_case("+2224578", link="range")
    for event in Event.objects.values("key", "time", "account_key", "account", "direction"):
        Touch.objects.create(case=case, hit=event.pop("direction") == "out", **event)
    sum_up(case)
    return case


def sum_up(case):
    summarise(STREAMS[case.stream], [case])
    case.save()
