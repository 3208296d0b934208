"""The demo's simulated traffic. It goes in as CSV, the way that any file does."""

import io
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from django.utils import timezone

from fraudui.ingest.actions import store_files
from fraudui.ingest.console import say, score_with_progress
from fraudui.ingest.intake import Intake
from fraudui.store.models import Import
from scoring.csv_output import write_csv
from scoring.reading import Reading
from scoring.simulate import Simulation, simulate

DAYS = 35
ATTACK_DAYS = 6


@dataclass(frozen=True)
class Traffic:
    stream: str
    accounts: int
    incidents: int

    @property
    def file_name(self) -> str:
        return f"simulated-{self.stream}.csv"

    def simulate(self, today: datetime) -> Simulation:
        midnight = datetime.combine(today.date(), time(), UTC)
        return simulate(
            self.stream,
            accounts=self.accounts,
            days=DAYS,
            seed=1,
            start=midnight - timedelta(days=DAYS),
            incidents=self.incidents,
            attacks_from_day=DAYS - ATTACK_DAYS,
            scale=(0.6, 1),
        )


TRAFFIC = (Traffic("calls", 300, 10), Traffic("logins", 300, 4), Traffic("payments", 300, 4))


def load_traffic() -> None:
    """Loads what is missing. After an interruption it makes the same records again, and those count once."""
    loaded = Import.objects.filter(channel=Import.Channel.COMMAND).order_by("pk")
    today = loaded.values_list("received", flat=True).first() or timezone.now()
    for traffic in TRAFFIC:
        if not loaded.filter(name=traffic.file_name).exclude(state=Import.State.ACCEPTING).exists():
            simulation = traffic.simulate(today)
            say(f"Loading {len(simulation.records):,} simulated records of {traffic.stream}.")
            intake = Intake(Reading(stream=traffic.stream, region=simulation.region))
            write_csv(simulation.records, file := io.BytesIO())
            files = [(raw, intake.parse(raw, today)) for raw in intake.load(file.getvalue(), traffic.file_name)]
            deliveries = store_files(files, intake, today, channel=Import.Channel.COMMAND)
            score_with_progress(traffic.stream, deliveries[traffic.stream])
