"""Closes older cases by the simulator's truth, so that the demo has incidents to export and outcomes to report."""

from datetime import datetime, timedelta
from math import ceil

from fraudui.cases.actions import decide
from fraudui.cases.models import Case, Verdict
from fraudui.users.models import Role, User
from scoring.simulate import Simulation

NOTE = "This verdict is simulated: it comes from the simulator's record of what it planted."
SHARE_OF_ATTACKS = 1 / 3
FALSE_ALARMS_KEPT_FOR = timedelta(days=7)


def decide_older_cases(stream: str, simulation: Simulation, now: datetime) -> None:
    """Campaigns and their accounts are left to the visitor."""
    incidents = {incident["account"]: incident for incident in simulation.incidents.to_pylist()}
    touched = {*incidents, *simulation.targeted["account"].to_pylist()}
    cases = list(Case.objects.filter(stream=stream, link="").order_by("opened", "pk"))
    attacks = [
        (case, incident)
        for case in cases
        if (incident := incidents.get(case.account))
        and not incident["campaign"]
        and case.start <= incident["end"]
        and case.end >= incident["start"]
    ]
    author = _simulator()
    for case, incident in attacks[: ceil(len(attacks) * SHARE_OF_ATTACKS)]:
        if case.state == Case.State.OPEN:
            period = {"start": incident["start"], "end": incident["end"]}
            decide(case.pk, author, Verdict.FRAUD, kind=incident["kind"].replace("_", " "), note=NOTE, **period)
    for case in cases:
        if case.state == Case.State.OPEN and case.account not in touched and case.end < now - FALSE_ALARMS_KEPT_FOR:
            decide(case.pk, author, Verdict.LEGIT, note=NOTE)


def _simulator() -> User:
    user, _ = User.objects.get_or_create(username="simulator", defaults={"role": Role.ANALYST, "is_active": False})
    return user
