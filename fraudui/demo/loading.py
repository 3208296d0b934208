"""Fills the demo's database. After an interruption it makes the same records again, and those count once."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import call_command
from django.utils import timezone

from fraudui.demo.traffic import Traffic
from fraudui.demo.verdicts import decide_older_cases
from fraudui.ingest.console import say
from fraudui.pipeline.waiting import helping
from fraudui.store.models import Import
from scoring.csv_output import write_csv
from scoring.simulate import Simulation
from scoring.streams import STREAMS


def load(all_traffic: Sequence[Traffic]) -> None:
    began = Import.objects.order_by("pk").values_list("received", flat=True).first() or timezone.now()
    for traffic in all_traffic:
        simulation = traffic.simulate(began.date())
        if not Import.objects.filter(name=traffic.file_name, state=Import.State.ACCEPTED).exists():
            _import(traffic, simulation)
        with helping(STREAMS[traffic.stream]) as waiter:
            waiter.finish()
            decide_older_cases(traffic.stream, simulation, began)
            waiter.finish()


def _import(traffic: Traffic, simulation: Simulation) -> None:
    """As a CSV file, the way that an operator's records go in."""
    say(f"Loading {len(simulation.records):,} simulated records of {traffic.stream}...")
    with TemporaryDirectory() as directory:
        path = Path(directory, traffic.file_name)
        with path.open("wb") as file:
            write_csv(simulation.records, file)
        call_command("import", path, stream=traffic.stream, region=simulation.region)
