"""A background process that any later fraudui process can find and stop."""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings

from fraudui.stack.locks import locked, try_lock

POLL_SECONDS = 0.02


class Daemon:
    """The process and its children inherit a lock on its pid file.

    So the lock is held exactly while one of them lives, and a pid left over from before a reboot is never signalled.
    """

    def __init__(self, name: str, stop_signal: signal.Signals = signal.SIGTERM, patience: float = 10) -> None:
        self.name = name
        self.stop_signal = stop_signal
        self.patience = patience
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid_file(self) -> Path:
        return settings.HOME / "run" / f"{self.name}.pid"

    def start(self, command: Sequence[str | Path], pass_fds: Sequence[int] = (), **options: Any) -> None:
        with locked(self.pid_file) as file:
            file.truncate(0)
            # In a session of its own it does not hear Ctrl-C, so we choose the order in which things stop.
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                pass_fds=[file.fileno(), *pass_fds],
                start_new_session=True,
                **options,
            )
            file.write(str(self._child.pid))

    def running(self) -> bool:
        with self.pid_file.open("a") as file:
            return not try_lock(file, fcntl.LOCK_SH)

    def exited(self) -> bool:
        """Whether the process that this object started has ended, though its children may linger."""
        return self._child is not None and self._child.poll() is not None

    def ask_to_stop(self) -> None:
        self._signal(os.kill, self.stop_signal)

    def wait_or_kill(self) -> None:
        if not self._ends_within(self.patience):
            self.kill()

    def stop(self) -> None:
        self.ask_to_stop()
        self.wait_or_kill()

    def kill(self) -> None:
        self._signal(os.killpg, signal.SIGKILL)
        self._ends_within(self.patience)

    def _signal(self, send: Callable[[int, int], None], number: signal.Signals) -> None:
        if self.running() and (pid := self.pid_file.read_text()):
            with suppress(ProcessLookupError):
                send(int(pid), number)

    def _ends_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self.running():
            if time.monotonic() > deadline:
                return False
            time.sleep(POLL_SECONDS)
        if self._child:
            self._child.wait()
        return True
