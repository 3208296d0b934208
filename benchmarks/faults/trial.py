"""Two runs of one script, side by side."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.faults.clients import Client, listening
from benchmarks.faults.faults import FAULTS, Scene
from benchmarks.faults.install import serving, wait_for
from benchmarks.faults.outcome import Outcome, differences, outcome_of
from benchmarks.faults.traffic import Request, requests_for

REQUESTS_A_FAULT, FEWEST_REQUESTS = 2, 36
FROZEN_SECONDS = 4
VERDICTS_AT = (0.7, 0.8, 0.9)
LONGEST_DELAY_SECONDS = 0.1
Fault = Callable[[Scene], None]


@dataclass(frozen=True)
class Result:
    calm: Outcome
    disturbed: Outcome

    @property
    def problems(self) -> list[str]:
        return [
            *self.calm.broken_promises,
            *self.disturbed.broken_promises,
            *differences(self.calm.tables, self.disturbed.tables),
        ]


def trial(folder: Path, seed: int, faults: int, accounts: int) -> Result:
    rng = random.Random(seed)
    requests = requests_for(seed, accounts, max(faults * REQUESTS_A_FAULT, FEWEST_REQUESTS) // 3)
    kinds = [kind for _ in range(0, faults, len(FAULTS)) for kind in rng.sample(FAULTS, len(FAULTS))][:faults]
    # The verdicts get a fault each, and the others fall anywhere.
    places = _verdict_places(requests)
    places += rng.sample([place for place in range(1, len(requests)) if place not in places], faults)
    plan = {
        place: (kind, rng.uniform(0, LONGEST_DELAY_SECONDS))
        for place, kind in zip(sorted(places[:faults]), kinds, strict=True)
    }
    with ThreadPoolExecutor(1) as thread:
        calm = thread.submit(_run, folder / "calm", requests, {})
        disturbed = _run(folder / "disturbed", requests, plan)
        return Result(calm.result(), disturbed)


def _verdict_places(requests: Sequence[Request]) -> list[int]:
    return [int(share * len(requests)) for share in VERDICTS_AT]


def _run(home: Path, requests: Sequence[Request], plan: dict[int, tuple[Fault, float]]) -> Outcome:
    settings = {"FRAUDUI_FROZEN_SECONDS": str(FROZEN_SECONDS)} if plan else {}
    with serving(home, settings) as install, listening() as webhook, ThreadPoolExecutor(1) as thread:
        client, began = Client(install), time.monotonic()
        client.add_webhook(webhook.address)

        def strike(place: int) -> None:
            fault, delay = plan[place]
            time.sleep(delay)
            fault(Scene(install, client, webhook))
            number = sorted(plan).index(place) + 1
            print(f"{time.monotonic() - began:5.0f} s  {number}: {fault.__name__.replace('_', ' ')}", file=sys.stderr)

        striking, verdict_places = thread.submit(lambda: None), _verdict_places(requests)
        for place, request in enumerate(requests):
            if place in plan or place in verdict_places:
                striking.result()
            if place in verdict_places:
                client.wait_until_scored()
            if place in plan:
                striking = thread.submit(strike, place)
            if place in verdict_places:
                client.give_verdicts()
            client.send(request)
        striking.result()
        client.wait_until_scored()
        wait_for("the alerts", lambda: not install.query("SELECT 1 FROM alerts_delivery WHERE state = 'waiting'"), 0.3)
        return outcome_of(client, webhook)
