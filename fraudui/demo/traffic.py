"""The demo's simulated traffic: five honest weeks, with clear attacks in the last ten days."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from scoring.simulate import Simulation, simulate

DAYS = 35
ATTACK_DAYS = 10


@dataclass(frozen=True)
class Traffic:
    stream: str
    accounts: int
    incidents: int
    kinds: tuple[str, ...]
    seed: int = 1

    @property
    def file_name(self) -> str:
        return f"simulated-{self.stream}.csv"

    def simulate(self, today: date) -> Simulation:
        return simulate(
            self.stream,
            accounts=self.accounts,
            days=DAYS,
            seed=self.seed,
            start=datetime.combine(today, time(), UTC) - timedelta(days=DAYS),
            incidents=self.incidents,
            kinds=self.kinds,
            attacks_from_day=DAYS - ATTACK_DAYS,
            scale=(0.7, 1),
        )


# The last kind of each stream is a campaign. Each of its victims counts as an incident.
TRAFFIC = (
    Traffic("calls", 300, 12, ("pbx_hack", "call_forwarding", "traffic_pumping", "robocalls", "one_ring")),
    Traffic("logins", 400, 14, ("brute_force", "credential_stuffing")),
    Traffic("payments", 400, 16, ("stolen_card", "bust_out", "card_testing"), seed=6),
)
