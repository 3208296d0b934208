"""Web, scheduler and workers as separate hosts. They must open the cases that one worker does."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from threading import Event

from benchmarks.speed import inputs, network
from benchmarks.speed.bench import Bench
from benchmarks.speed.client import Client, batches
from benchmarks.speed.installation import Installation
from benchmarks.speed.processes import Process, kill, wait_until
from benchmarks.speed.table import Row
from scoring.simulate import simulate

ACCOUNTS, DAYS, BATCH = 500, 21, 1_000
CHANGES_WITHIN = 120
CASES = """SELECT account, link, state, risk, reason, opened, start, "end", stake FROM cases_case
           ORDER BY account, link, opened"""


def rows(bench: Bench) -> Iterator[Row]:
    if not network.is_possible():
        yield Row("Several hosts", "skipped: it needs Linux, root, `ip`, `unshare` and `nsenter`")
        return
    accounts = bench.sized(ACCOUNTS, 60)
    run = simulate("calls", accounts=accounts, days=DAYS, seed=4, start=inputs.EPOCH, incidents=accounts // 10)
    calls = inputs.named(run.records, "H")
    bodies = batches(calls, BATCH)
    with network.private_network(), network.servers(bench.directory) as server:
        cases = []
        for name, send in ("one", _to_one_worker), ("several", _to_changing_workers):
            installation = server.new_database(name)
            with installation.gaining(calls), ExitStack() as stack:
                send(Cluster(installation, stack), bodies)
                installation.wait_until_scored()
            cases.append(installation.sql(CASES))
    differing = len(set(cases[0]) ^ set(cases[1]))
    same = bool(cases[0]) and cases[0] == cases[1]
    work = f"{len(calls):,} calls to a web host and three worker hosts: one joins, one is killed, one is stopped"
    figure = f"{len(cases[1])} cases, {differing} unmatched"
    yield Row(work, figure, f"one worker: {len(cases[0])} cases", target="the same", met=same, is_fault=not same)


@dataclass(frozen=True)
class Worker:
    process: Process
    address: str


@dataclass(frozen=True)
class Cluster:
    installation: Installation
    stack: ExitStack
    numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def front(self) -> Client:
        """Starts the web host and the scheduler's."""
        self.stack.enter_context(self.installation.start("scheduler", within=self._host().within))
        web = self._host()
        return self.stack.enter_context(self.installation.listening("web", web.address, web.within))

    def worker(self) -> Worker:
        host = self._host()
        command = self.installation.start("worker", "--queue=default", "--processes=1", within=host.within)
        return Worker(self.stack.enter_context(command), host.address)

    def wait_until_at_work(self, worker: Worker) -> None:
        """Until it is in the middle of a step of the pipeline."""
        query = """SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
                   WHERE locktype = 'advisory' AND objsubid = 2 AND client_addr = %s::inet"""
        with self.installation.connect() as session:
            wait_until(lambda: session.execute(query, [worker.address]).rowcount, "a worker to take a step", 0.01)

    def _host(self) -> network.Host:
        return self.stack.enter_context(network.host(next(self.numbers), self.installation.directory))


def _to_one_worker(cluster: Cluster, bodies: list[bytes]) -> None:
    cluster.worker()
    cluster.front().send_all(bodies)


def _to_changing_workers(cluster: Cluster, bodies: list[bytes]) -> None:
    """Requests are spaced out until every change has been made, so that each is made under load."""
    doomed, leaving, client, changed = cluster.worker(), cluster.worker(), cluster.front(), Event()

    def send() -> None:
        for body in bodies:
            client.send(body)
            changed.wait(CHANGES_WITHIN / len(bodies))

    with ThreadPoolExecutor(1) as sender:
        sent = sender.submit(send)
        cluster.wait_until_at_work(cluster.worker())
        cluster.wait_until_at_work(doomed)
        kill(doomed.process)
        cluster.wait_until_at_work(leaving)
        leaving.process.terminate()
        changed.set()
        sent.result()
