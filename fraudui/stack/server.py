"""What the embedded PostgreSQL and Valkey have in common."""

import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.core.management import CommandError

from fraudui.stack.daemon import POLL_SECONDS, Daemon

# Crash recovery after a bulk import can take minutes.
LONGEST_START_SECONDS = 600
LARGEST_LOG_BYTES = 10 * 2**20


class Server(Daemon, ABC):
    @abstractmethod
    def launch(self) -> None: ...

    @abstractmethod
    def answers(self) -> bool: ...

    @property
    def log_file(self) -> Path:
        return settings.HOME / "run" / f"{self.name}.log"

    def open_log(self) -> BinaryIO:
        if self.log_file.exists() and self.log_file.stat().st_size > LARGEST_LOG_BYTES:
            self.log_file.replace(self.log_file.with_suffix(".log.old"))
        return self.log_file.open("ab")

    def ensure_running(self) -> None:
        """An earlier server may still be starting or stopping; it either answers or ends, and then we launch."""
        launched = False
        deadline = time.monotonic() + LONGEST_START_SECONDS
        while not (self.running() and self.answers()):
            if time.monotonic() > deadline or (launched and not self.running()):
                raise self.failure()
            if not launched and not self.running():
                self.launch()
                launched = True
            time.sleep(POLL_SECONDS)

    def failure(self) -> CommandError:
        lines = self.log_file.read_text(errors="replace").strip().splitlines()[-5:]
        causes = [line for line in lines if "FATAL" in line or "error" in line] or lines or ["no message"]
        return CommandError(f"The embedded {self.name} did not start: {causes[-1]} (see {self.log_file})")
