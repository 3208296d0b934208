from collections.abc import Iterable, Iterator

from prometheus_client import Metric
from prometheus_client.registry import Collector

from fraudui.alerts.metrics.readings import GAUGES, Reading


class Readings(Collector):
    """Readings in the order of time, each with its Unix time, or with None for the present."""

    def __init__(self, readings: Iterable[tuple[Reading, int | None]]) -> None:
        self.readings = readings

    def collect(self) -> Iterator[Metric]:
        families = {name: Metric(f"fraudui_{name}", meaning, "gauge") for name, meaning in GAUGES.items()}
        for (name, labels, value), time in self.readings:
            families[name].add_sample(families[name].name, labels, value, time)
        for family in families.values():
            # OpenMetrics wants the points of a series together. The sort is stable, so they stay in order.
            family.samples.sort(key=lambda sample: sorted(sample.labels.items()))
            if family.samples:
                yield family
