"""From sending an attack to its case being committed, while calls of all the preload's accounts stream in."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from math import inf

from benchmarks.speed import inputs, live, studies
from benchmarks.speed.bench import Bench
from benchmarks.speed.client import Client
from benchmarks.speed.installation import Installation
from benchmarks.speed.live import Request
from benchmarks.speed.processes import wait_until
from benchmarks.speed.sending import warm_up
from benchmarks.speed.table import Row, percentile

RATE, SECONDS, MOST_SECONDS = 2_000, 20, 2
BULK_RECORDS = 1_000_000
LONGEST_WAIT = 30


@dataclass
class Rival:
    """Other work on the machine."""

    lasted: bool = True


def rows(bench: Bench) -> Iterator[Row]:
    large, rate, length = bench.large(), bench.sized(RATE, 100), bench.sized(SECONDS, 5)
    rivals: dict[str, Callable[[], AbstractContextManager[Rival]]] = {
        "alone": lambda: nullcontext(Rival()),
        "during a bulk import": partial(_importing, bench, large),
        **{f"during a {name} run": partial(_studying, large, kind) for kind, name in studies.STUDIES.items()},
    }
    traffic = live.Traffic(large)
    for name, begin in rivals.items():
        # A server for each, since a cancelled run goes on until it next reports.
        with large.serving() as client:
            warm_up(large, client)
            _delays(large, client, traffic.requests(rate, 2))
            requests = traffic.requests(rate, length)
            with begin() as rival:
                delays = _delays(large, client, requests)
            large.wait_until_scored()
        yield _row(f"Accepted to case at {rate:,}/s, {name}", delays, rival)
    bench.note(
        f"Latency: {live.REQUESTS_A_SECOND} requests a second for {length} s, over {traffic.accounts:,} accounts. "
        "It is timed from when a request was due to be sent, so it includes accepting."
    )


def _row(work: str, delays: list[float], rival: Rival) -> Row:
    p95, missed = percentile(delays, 0.95), delays.count(inf)
    figure = f"p95 {p95:.2f} s, median {percentile(delays, 0.5):.2f} s of {len(delays)}"
    figure += f"; {missed} had no case after {LONGEST_WAIT} s" * bool(missed)
    figure += "; the other work ended early" * (not rival.lasted)
    return Row(work, figure, target=f"{MOST_SECONDS} s", met=p95 < MOST_SECONDS)


def _delays(installation: Installation, client: Client, requests: list[Request]) -> list[float]:
    """Requests go out on time whether or not the earlier ones have been answered."""
    began, delays = time.monotonic(), []
    waiting = {request.victim: began + request.due for request in requests if request.victim}

    def send(request: Request) -> None:
        time.sleep(max(began + request.due - time.monotonic(), 0))
        client.send(request.body)

    with ThreadPoolExecutor(32) as senders, installation.connect() as session:
        sent = senders.map(send, requests)
        while waiting and time.monotonic() < began + requests[-1].due + LONGEST_WAIT:
            query = "SELECT account_key FROM cases_case WHERE state = 'open' AND account_key = ANY(%s)"
            found = session.execute(query, [list(waiting)]).fetchall()
            delays += [time.monotonic() - waiting.pop(victim) for (victim,) in found]
            time.sleep(0.025)
        list(sent)
    return delays + [inf] * len(waiting)


@contextmanager
def _studying(installation: Installation, kind: studies.Run.Kind) -> Iterator[Rival]:
    rival = Rival()
    with studies.study(installation, kind) as run:
        wait_until(lambda: studies.state_of(installation, run) != "waiting", "the run to begin")
        yield rival
        rival.lasted = studies.state_of(installation, run) == "running"


@contextmanager
def _importing(bench: Bench, installation: Installation) -> Iterator[Rival]:
    """History of other accounts. Timing begins once the file has been read and its chunks compete for the log."""
    rival, name = Rival(), f"B{installation.events():x}"
    calls = inputs.dense_calls(bench.sized(BULK_RECORDS, 1_000), installation.clock() - timedelta(days=25), name)
    with installation.start("import", bench.csv(name, calls), "--stream=calls", "--backfill") as process:
        query = "SELECT FROM store_import WHERE name = %s AND first_position IS NOT NULL"
        wait_until(lambda: installation.has_ended(process) or installation.sql(query, [f"{name}.csv"]), "the import")
        yield rival
        rival.lasted = not installation.has_ended(process)
