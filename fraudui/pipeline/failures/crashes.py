"""Makes the death of a process an error that the work can catch, by running the work again in a new one."""

import faulthandler
import multiprocessing
import resource
import signal
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path


class Crash(Exception):
    """This piece of work ended an earlier process."""


_witness: Connection | None = None
_fatal: dict[Hashable, str] = {}


@contextmanager
def witnessed(piece: Hashable) -> Iterator[None]:
    """Under `outlive`, raises Crash instead of running a piece that is known to be fatal. Elsewhere it does nothing."""
    if piece in _fatal:
        raise Crash(_fatal[piece])
    if _witness:
        _witness.send(piece)
    try:
        yield
    finally:
        if _witness:
            _witness.send(None)


def outlive(work: Callable[[], object]) -> bool:
    """Forks `work` until no witnessed piece kills it, and says whether one did. Hold no threads or connections."""
    killed_once: set[Hashable] = set()
    while True:
        piece, status = _run_forked(work)
        if piece is None:
            return bool(_fatal or killed_once)
        if status != -signal.SIGKILL:
            _fatal[piece] = f"a crash ({signal.strsignal(-status) if status < 0 else f'status {status}'})"
        elif piece in killed_once:
            _fatal[piece] = "its process was killed each time, probably for lack of memory"
        else:
            killed_once.add(piece)  # it may have been someone's doing


def _run_forked(work: Callable[[], object]) -> tuple[Hashable, int]:
    """The piece that it died in, if any, and its exit status."""
    heard, told = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_work_witnessed, args=(work, told))
    with heard:
        with told:
            child.start()
        piece = None
        with suppress(EOFError):
            while True:
                piece = heard.recv()
    child.join()
    return piece, child.exitcode or 0


def _work_witnessed(work: Callable[[], object], witness: Connection) -> None:
    global _witness
    _witness = witness
    # The log gets the stack, which has no values. A core file would hold customers' records.
    faulthandler.enable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # When memory runs out, Linux then picks this process, and not the database.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    work()
