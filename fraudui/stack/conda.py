"""A server from conda-forge, installed once and shared by all of a user's homes."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from django.conf import settings

from fraudui.stack.locks import locked
from fraudui.stack.unprivileged import is_root, open_to_all


@dataclass(frozen=True)
class Package:
    name: str
    major: int

    @property
    def prefix(self) -> Path:
        # Root's own cache is usually closed to the user that PostgreSQL then runs as.
        closed = is_root() and not open_to_all(settings.CACHE)
        cache = platformdirs.site_cache_path("fraudui") if closed else settings.CACHE
        return cache / "servers" / f"{self.name}-{self.major}"

    @property
    def programs(self) -> Path:
        return self.prefix / "bin"

    def installed(self) -> bool:
        return (self.prefix / "installed").exists()

    def install(self) -> bool:
        """Whether it is there afterwards. The cause of a failure goes to stderr."""
        if not self.installed():
            _make_public(self.prefix.parent)
            with locked(self.prefix.parent / "lock"):
                if not self.installed():
                    self._download()
        return self.installed()

    def _download(self) -> None:
        print(f"Fetching {self.name} {self.major} (once)...", file=sys.stderr)
        # In a process of its own, since rattler leaves threads behind and gunicorn and Celery fork.
        arguments = [settings.CONDA_CHANNEL, f"{self.name} {self.major}.*", str(self.prefix)]
        command = [sys.executable, "-P", "-m", "fraudui.stack.download", *arguments]
        result = subprocess.run(command, capture_output=True, text=True, umask=0o022)
        if not self.installed():
            cause = " ".join(result.stderr.split())
            print(f"Could not fetch {self.name}, so looking for the system's: {cause}", file=sys.stderr)


def _make_public(directory: Path) -> None:
    """Creates what is missing, readable by the service user whatever the umask."""
    for path in reversed((directory, *directory.parents)):
        if not path.exists():
            path.mkdir(exist_ok=True)
            path.chmod(0o755)
