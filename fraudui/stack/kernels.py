"""Compiling the engine's kernels once, in one process. Left alone, each process that scores would compile them all."""

import fcntl
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError

from fraudui.stack.locks import try_lock


def ensure_compiled() -> None:
    with compiling():
        pass


@contextmanager
def compiling() -> Iterator[None]:
    """Compiles while the block runs, unless that has been done, and waits for it afterwards."""
    done = _marker()
    if done.exists():
        yield
        return
    with _sole_compiler(done.with_suffix(".lock")):
        if done.exists():
            yield
            return
        print("Compiling the scoring engine for this machine (once, about half a minute)...", file=sys.stderr)
        with _warming_up() as process:
            yield
            _wait_for(process)
        # After a failure the caller compiles for itself, and meets the cause where it can report it.
        if process.returncode == 0:
            done.touch()


def _marker() -> Path:
    # Imported late, since it loads Numba.
    from scoring import compiled

    directory = Path(compiled.CACHE_DIRECTORY)
    # Numba keeps a separate cache for each Python.
    return directory / f"{zlib.crc32(sys.version.encode()):x}.done"


@contextmanager
def _sole_compiler(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.open("a")
    except OSError as error:
        raise CommandError(f"Cannot write to {path.parent}: {error.strerror}. Set FRAUDUI_CACHE.") from error
    with lock:
        if not try_lock(lock):
            print("Waiting for another process to compile the scoring engine...", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def _warming_up() -> Iterator[subprocess.Popen[bytes]]:
    """In a process of its own, which unlike a thread can be stopped at once, and leaves a worker clean to fork."""
    command = [sys.executable, "-P", "-m", "scoring.warm_up"]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as process:
        try:
            yield process
        finally:
            process.kill()


def _wait_for(process: subprocess.Popen[bytes]) -> None:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = SpinnerColumn(), "Waiting for the compiler", TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as spinner:
        spinner.add_task("", total=None)
        process.wait()
