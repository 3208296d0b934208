"""The peak memory of the largest process, at some input and at ten times as much."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.speed import inputs, studies
from benchmarks.speed.bench import Bench
from benchmarks.speed.client import batches
from benchmarks.speed.installation import Installation, is_scored
from benchmarks.speed.processes import peak_memory
from benchmarks.speed.table import Row
from fraudui.stack.wake import wake

IMPORTED, BACKLOG = 200_000, 50_000
MOST_MB, FLAT = 1_500, 1.5


def rows(bench: Bench) -> Iterator[Row]:
    for work, measure, least in ("import", _import, IMPORTED), ("a worker that scores a backlog", _scoring, BACKLOG):
        count = bench.sized(least, 500)
        yield _row(work, (count, measure(bench, count)), (count * 10, measure(bench, count * 10)))

    over_stored: dict[str, Callable[[Installation], int]] = {
        **{name: partial(_study, kind=kind) for kind, name in studies.STUDIES.items()},
        "export": _export,
    }
    with bench.scratch() as small:
        for work, peak in over_stored.items():
            yield _row(work, *((each.events(), peak(each)) for each in (small, bench.tenth())))


def _row(work: str, small: tuple[int, int], large: tuple[int, int]) -> Row:
    """Each is a count of events, and bytes."""
    before, after = small[1] / 1e6, large[1] / 1e6
    target, met = f"{MOST_MB:,} MB, {FLAT}x", after < MOST_MB and after <= FLAT * before
    peer = f"{small[0]:,} events: {before:,.0f} MB"
    return Row(f"Memory of {work}, {large[0]:,} events", f"{after:,.0f} MB", peer, after / before, target, met)


def _command(installation: Installation, *arguments: object) -> int:
    with installation.start(*arguments) as process:
        return peak_memory(process, lambda: installation.has_ended(process))


def _import(bench: Bench, count: int) -> int:
    calls = inputs.dense_calls(count, bench.base.clock(), "M")
    with bench.scratch() as installation, installation.gaining(calls):
        return _command(installation, "import", bench.csv("memory", calls), "--stream=calls")


def _scoring(bench: Bench, count: int) -> int:
    calls = inputs.dense_calls(count, bench.base.clock(), "M")
    with bench.scratch() as installation, installation.gaining(calls):
        with installation.listening("web") as client:
            client.send_all(batches(calls, 10_000))
        with installation.start("worker", "--queue=default") as worker, installation.in_process():
            wake("pipeline.sweep")
            return peak_memory(worker, lambda: installation.has_ended(worker) or is_scored())


def _study(installation: Installation, kind: studies.Run.Kind) -> int:
    with (
        studies.study(installation, kind) as run,
        installation.start("worker", "--queue=slow", "--processes=1") as worker,
    ):
        return peak_memory(worker, lambda: studies.state_of(installation, run) == "done")


def _export(installation: Installation) -> int:
    return _command(installation, "export", "incidents", "--output", installation.directory / "incidents.csv")
