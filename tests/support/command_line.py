"""The real command line, in a process of its own."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

import pytest


class CommandLine:
    """`fraudui("import", path)` returns the finished process. It must succeed unless `check=False`."""

    def __init__(self, program: Sequence[object] = (sys.executable, "-m", "fraudui"), **environment: object) -> None:
        self.program = program
        self.environment = environment

    def __call__(
        self, *arguments: object, check: bool = True, input: str = "", env: dict[str, object] | None = None
    ) -> subprocess.CompletedProcess[str]:
        pipe = subprocess.PIPE
        with self.start(*arguments, env=env, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            try:
                stdout, stderr = process.communicate(input, timeout=300)
            finally:
                process.terminate()
        assert "Traceback" not in stderr, stderr
        assert not check or process.returncode == 0, stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def start(self, *arguments: object, env: dict[str, object] | None = None, **options: Any) -> subprocess.Popen[str]:
        environment = {name: str(value) for name, value in {**os.environ, **self.environment, **(env or {})}.items()}
        command = [str(word) for word in (*self.program, *arguments)]
        return subprocess.Popen(command, env=environment, text=True, **options)


@pytest.fixture
def fraudui(database_url: str) -> CommandLine:
    """Works on the test database. For a command that needs none, use `CommandLine()` itself."""
    return CommandLine(DATABASE_URL=database_url)
