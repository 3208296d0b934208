"""A home of its own, with its own embedded services, as an operator would have."""

import shutil
import socket
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from fraudui.stack import places
from tests.support.command_line import CommandLine


class Installation(CommandLine):
    def __init__(self, home: Path) -> None:
        super().__init__(FRAUDUI_HOME=home, DATABASE_URL="")
        self.home = home

    @contextmanager
    def serve(self, port: int) -> Iterator[subprocess.Popen[str]]:
        with self.start("serve", "--port", port, stdout=subprocess.PIPE) as process:
            try:
                assert f"http://127.0.0.1:{port}/" in process.stdout.readline()
                yield process
            finally:
                process.terminate()

    def pid(self, service: str) -> int:
        return int((self.home / "run" / f"{service}.pid").read_text() or 0)

    def processes(self) -> list[psutil.Process]:
        """The servers work inside the home; everything else names it in its environment."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                inside = Path(process.cwd()).is_relative_to(self.home)
                if inside or Path(process.environ().get("FRAUDUI_HOME", "")).is_relative_to(self.home):
                    found.append(process)
        return found

    def kill_everything(self) -> None:
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.fixture
def installation(tmp_path: Path) -> Iterator[Installation]:
    """Its home is awkward on purpose: inside a closed directory, with spaces, and too long for a socket address."""
    tmp_path.chmod(0o700)
    installation = Installation(tmp_path / f"fraud data, {'long ' * 12}home")
    yield installation
    installation.kill_everything()
    for home in installation.home, installation.home / "demo":
        places.socket_home(home).unlink(missing_ok=True)
    shutil.rmtree(installation.home, ignore_errors=True)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def fetch(port: int, path: str, data: bytes | None = None, **headers: str) -> bytes | None:
    """The body, or None while the server does not answer with success."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", data, headers)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), opener.open(request, timeout=60) as response:
        return response.read()
    return None
