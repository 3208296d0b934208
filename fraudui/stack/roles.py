"""The processes that `serve` runs: the same commands that a container or another host would run."""

import subprocess
import sys

from fraudui.stack.address import Address
from fraudui.stack.daemon import Daemon


class Role(Daemon):
    def __init__(self, name: str, *arguments: str) -> None:
        super().__init__(name)
        self.arguments = arguments

    def launch(self) -> None:
        # -P keeps the working directory off the import path. Problems go to stderr; stdout has only banners.
        self.start([sys.executable, "-P", "-m", "fraudui", *self.arguments], stdout=subprocess.DEVNULL)


def web(address: Address) -> Role:
    return Role("web", "web", f"--host={address.host}", f"--port={address.port}")


def background() -> list[Role]:
    return [
        Role("worker", "worker", "--queue=default"),
        Role("slow-worker", "worker", "--queue=slow", "--processes=1"),
        Role("scheduler", "scheduler"),
    ]
