"""What the studies start from: stored events, and configurations as the pipeline would use them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from statistics import fmean
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fraudui.console.models import Run
from fraudui.console.runs import report
from fraudui.pipeline.history import Sample, sample_of
from fraudui.pipeline.versions import honest_peaks
from fraudui.store.models import Sequencer
from fraudui.tuning.choices import Choices
from fraudui.tuning.models import TrainedModel
from fraudui.tuning.queries import newest_version
from scoring.calibration import calibrate
from scoring.clock import DAY, FOREVER
from scoring.configuration import Configuration
from scoring.history import History
from scoring.learn.comparison import replay
from scoring.learn.shortfall import Shortfall
from scoring.models import Models
from scoring.streams import STREAMS

WARM_UP = timedelta(days=35)
LEARNED_FROM = timedelta(days=120)
FALSE_RATES = (0.5, 1, 2, 4)
"""For each 1,000 account-days. At any one of them, a single unreported fraud could decide a contest."""


class Past:
    def __init__(self, run: Run) -> None:
        self.run, self.stream = run, STREAMS[run.stream]
        sequencer = Sequencer.objects.filter(stream=run.stream).first()
        if sequencer is None or sequencer.clock is None:
            raise Shortfall(f"There are no {run.stream} yet. Bring in some events first.")
        self.clock, self.position = sequencer.clock, sequencer.position
        self.version = newest_version(run.stream)

    def sample(self, since: datetime) -> Sample:
        report(self.run, "Reading the stored events", 0.05)
        sample = sample_of(self.stream, since, self.clock)
        if not len(sample.history.deltas):
            raise Shortfall(f"There are no {self.stream.name} in this period.")
        return sample

    @cached_property
    def live(self) -> Configuration:
        live = self.version.configuration() if self.version else Configuration()
        return live if self.version and self.version.reference is not None else self.calibrated(live)

    def configuration(self, choices: Choices, as_of: int = FOREVER) -> Configuration:
        """As it would be if it had been published then."""
        payload = TrainedModel.objects.filter(pk=choices.model_id or 0).values_list("payload", flat=True).first()
        models = Models.from_bytes(bytes(payload)) if payload else Models()
        return self.calibrated(Configuration(choices.settings, models=models), as_of)

    def calibrated(self, configuration: Configuration, as_of: int = FOREVER) -> Configuration:
        peaks = self._peaks if as_of == FOREVER else self._peaks.filter(pc.field("day") <= as_of // DAY)
        return replace(configuration, reference=calibrate(self.stream, configuration, peaks))

    def contest(self, history: History, since: int, sides: Mapping[str, Configuration]) -> dict[str, Any]:
        """Each side's figures on the events from `since` on."""
        stage = "Testing on later events"
        evaluations = replay(history, [*sides.values()], since, lambda done: report(self.run, stage, 0.8 + done / 5))
        figures = {}
        for name, evaluation in zip(sides, evaluations, strict=True):
            at_the_cut = evaluation.at_the_cut()
            figures[name] = {
                "caught": at_the_cut.caught,
                "false_cases": at_the_cut.false_cases,
                "caught_at_rates": fmean(map(evaluation.recall_at, FALSE_RATES)) * at_the_cut.incidents,
                "average_precision": at_the_cut.average_precision,
            }
        tested = {"incidents": at_the_cut.incidents, "account_days": at_the_cut.account_days}
        return {"since": since, "until": int(history.known[-1]), "sides": figures, **tested}

    @cached_property
    def _peaks(self) -> pa.Table:
        return honest_peaks(self.stream, self.position)


def standing_of(one: Mapping[str, Any], other: Mapping[str, Any], incidents: int) -> str:
    """Of one side of a contest against another. One incident, or one in twenty, either way is put down to chance."""
    lead = one["caught_at_rates"] - other["caught_at_rates"]
    return "same" if abs(lead) <= max(1, incidents / 20) else "better" if lead > 0 else "worse"
