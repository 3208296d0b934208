"""One install's ten weeks, through its API and pages. The workers' steps run in this process, one at a time."""

import sys
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from unittest.mock import patch

import pyarrow as pa
from django.test import Client

from benchmarks.learning.world import QUIET_WEEKS, World
from benchmarks.traffic import csv_of
from fraudui.cases.models import Case
from fraudui.console import runs, upkeep
from fraudui.console.learning.queries import registry
from fraudui.console.models import Run
from fraudui.pipeline.score import score_step, waiting_shards
from fraudui.pipeline.sequence import has_work, sequence_step
from fraudui.users.actions import issue_token
from fraudui.users.models import User
from scoring.simulate import START
from scoring.streams import STREAMS

NEAR = timedelta(days=1)


def incident_of(case: Case, world: World) -> dict[str, Any] | None:
    """The simulator's truth about a case on an account."""
    own = (each for each in world.incidents if each["account"] == case.account)
    return next((each for each in own if each["start"] <= case.end and case.start <= each["end"] + NEAR), None)


@dataclass
class Install:
    world: World
    with_feedback: bool
    now: datetime = START
    promoted: list[int] = field(default_factory=list)
    """The weeks at whose end a model was."""

    def live(self) -> None:
        lead = User.objects.create_user("simulated lead", role="lead")
        self.api, self.pages = Client(headers={"Authorization": f"Bearer {issue_token(lead)}"}), Client()
        # The wall clock follows the simulation, so that labels become known, and training falls due, when they would.
        with patch("django.utils.timezone.now", lambda: self.now):
            for day, records in enumerate(self.world.days, 1):
                self.now = START + timedelta(days=day, seconds=day)
                self._send(f"events/{self.world.stream}/?region={self.world.region}", records)
                self._work()
                if self.with_feedback and day > 7 * QUIET_WEEKS:
                    self._give_verdicts()
                    if day % 7 == 0 and day < len(self.world.days):
                        self._import_reports()
                        self._work()
                        self.pages.force_login(lead)
                        self._retrain(day // 7 - QUIET_WEEKS)

    def _send(self, path: str, table: pa.Table) -> None:
        response = self.api.post(f"/api/v1/{path}", csv_of(table), "text/csv")
        assert response.status_code in (200, 202), response.content

    def _work(self) -> None:
        stream = STREAMS[self.world.stream]
        while any(score_step(stream, shard) for shard in waiting_shards(stream)) or (
            has_work(stream) and sequence_step(stream)
        ):
            pass

    def _give_verdicts(self) -> None:
        """Each open case gets the right one. Nobody adds to a list, writes a rule or changes a weight."""
        for case in Case.objects.filter(state=Case.State.OPEN).order_by("link", "pk"):
            verdict: dict[str, Any] = {"verdict": "legit"}
            if case.link:
                attacked = {each["account"] for each in self.world.incidents + self.world.targeted}
                touched = set(case.touches.values_list("account", flat=True))
                verdict = {"verdict": "fraud" if len(touched & attacked) > len(touched) / 2 else "legit"}
            elif incident := incident_of(case, self.world):
                verdict = {"verdict": "fraud", "start": incident["start"], "end": min(incident["end"], self.now)}
            response = self.api.post(f"/api/v1/cases/{case.pk}/disposition/", verdict, "application/json")
            assert response.status_code == 200, response.content

    def _import_reports(self) -> None:
        """What victims have reported by now, as the simulator has it. Labels that stand already are not repeated."""
        names = ("account", "start", "end", "known_at", "kind")
        reported = (each for each in self.world.incidents if each["reported"] and each["known_at"] <= self.now)
        if rows := [{"label": "fraud", **{name: each[name] for name in names}} for each in reported]:
            self._send(f"labels/?stream={self.world.stream}", pa.Table.from_pylist(rows))

    def _retrain(self, week: int) -> None:
        """The lead promotes a challenger unless its page says that it did worse, or could not be tested."""
        upkeep.start_what_is_due()
        if runs.work_on_one():
            assert not Run.objects.filter(error=runs.BROKE).exists()
            newest = registry(self.world.stream).filter(created=self.now).first()
            standing = newest.facts.get("standing") if newest else None
            print(f"The challenger after week {week}: {standing or 'untested'}", file=sys.stderr)
            if newest and standing in ("better", "same"):
                page = f"/learning/{self.world.stream}/models/{newest.pk}/"
                assert self.pages.post(page, {"action": "promote"}).status_code == 302
                self.promoted.append(week)
