"""Child processes: ending them, and their memory."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

PATIENCE = 240
"""Seconds, after which a piece of work counts as not done."""
Process = subprocess.Popen[bytes]


@contextmanager
def running(command: list[str], stop: int = signal.SIGTERM, **options: Any) -> Iterator[Process]:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            kill(process)


def kill(process: Process) -> None:
    """With its children, as when a host loses power."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def within_patience(what: str) -> Iterator[None]:
    """For work on the main thread."""

    def give_up(*_: object) -> None:
        raise TimeoutError(f"Waited {PATIENCE} s for {what}.")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE)
    try:
        yield
    finally:
        signal.alarm(0)


def wait_until(done: Callable[[], object], what: str, pause: float = 0.05) -> None:
    deadline = time.monotonic() + PATIENCE
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE} s for {what}.")
        time.sleep(pause)


def peak_memory(process: Process, done: Callable[[], object]) -> int:
    """The most resident bytes that it or any one child had. Sampled: the kernel's own peak is inherited from us."""
    parent, peak = psutil.Process(process.pid), 0

    def sample() -> object:
        nonlocal peak
        with suppress(psutil.Error):
            peak = max(peak, *(each.memory_info().rss for each in (parent, *parent.children())))
        return done()

    wait_until(sample, "a process whose memory is measured")
    return peak


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
