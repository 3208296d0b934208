from datetime import timedelta

from django.utils import timezone

from fraudui.alerts import tasks
from fraudui.alerts.models import Target, Topic
from fraudui.alerts.sending import targets_with_work
from fraudui.cases.actions import decide
from fraudui.cases.models import HistoryEntry
from tests.cases.bare import bare_case
from tests.users.cast import signed_in, user

FORM = {"name": "Night shift", "topics": Topic.values, "sustained_risk": 99.99, "sustained_minutes": 15}


def add_target(kind, address, **settings):
    """Through the page. A webhook comes back with the `secret` that the page showed."""
    response = signed_in("admin").post(f"/alerts/add/{kind}/", FORM | {"address": address} | settings)
    target = Target.objects.latest("id")
    target.secret = response.context["secret"] if kind == "webhook" else None
    return target


def opened_case(account="0071", **fields):
    case = bare_case(account, **{"due": timezone.now() + timedelta(days=1)} | fields)
    HistoryEntry.objects.create(case=case, kind=HistoryEntry.Kind.OPENED)
    return case


def close(case, verdict):
    return decide(case.pk, user("analyst"), verdict)


def deliver():
    """What a sweep has the workers do."""
    for target in targets_with_work():
        tasks.deliver(target.pk)


def types(receiver):
    return [body["type"] for body in receiver.accepted]
