from dataclasses import dataclass

import pyarrow as pa


@dataclass(frozen=True)
class Simulation:
    records: pa.Table  # what a source would hand over, in known-time order
    incidents: pa.Table  # account, kind, start, end, loss, campaign, reported, known_at
    fraud_ids: pa.Array  # the incidents' events
    incident_rows: pa.Array  # for each of `fraud_ids`, its row of `incidents`
    targeted: pa.Table  # account, start, end, campaign: tried or rung, to no effect
    targeted_ids: pa.Array  # those attempts, which are neither honest nor part of an incident
    region: str = "US"

    def labels(self) -> pa.Table:
        """The reported incidents as a labels file. Some become known only after the run has ended."""
        reported = self.incidents.filter(self.incidents["reported"])
        periods = reported.select(["account", "start", "end", "known_at", "kind"])
        return periods.add_column(0, "label", pa.repeat("fraud", len(periods)))
