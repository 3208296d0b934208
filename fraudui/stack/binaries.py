"""Choosing the server programs: conda-forge's builds, fetched once, or the system's."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NoReturn

from django.conf import settings
from django.core.management import CommandError

from fraudui.stack.conda import Package

POSTGRES_MAJOR = 18
OLDEST_POSTGRES_MAJOR = 15
VALKEY_MAJOR = 9
# Debian, Red Hat and Homebrew keep the server's programs off the PATH.
POSTGRES_PATTERNS = (
    "usr/lib/postgresql/*/bin/initdb",
    "usr/pgsql-*/bin/initdb",
    "opt/homebrew/opt/postgresql*/bin/initdb",
    "usr/local/opt/postgresql*/bin/initdb",
)


def postgres(major: int | None) -> Path:
    """The directory of programs for an existing database's major version or, given None, for a new database."""
    package = Package("postgresql", major or POSTGRES_MAJOR)
    if package.installed() and not settings.SYSTEM_SERVERS:
        return package.programs
    found = _system_postgres()
    system = found.get(major or max(found, default=0))
    if major and system:
        # It made this database while offline; do not wait for the network at every start.
        return system
    return _fetched(package) or system or _missing(f"PostgreSQL {major or f'{OLDEST_POSTGRES_MAJOR}+'}", "DATABASE_URL")


def valkey() -> Path:
    if programs := _fetched(Package("valkey-server", VALKEY_MAJOR)):
        return programs / "valkey-server"
    system = shutil.which("valkey-server") or shutil.which("redis-server")
    return Path(system) if system else _missing("Valkey or Redis", "BROKER_URL")


def _fetched(package: Package) -> Path | None:
    return package.programs if not settings.SYSTEM_SERVERS and package.install() else None


def _system_postgres() -> dict[int, Path]:
    candidates = [path for pattern in POSTGRES_PATTERNS for path in Path("/").glob(pattern)]
    if on_path := shutil.which("initdb"):
        candidates.append(Path(on_path).resolve())
    found = {}
    for initdb in candidates:
        version = re.search(r"\d+", subprocess.run([initdb, "--version"], capture_output=True, text=True).stdout)
        if version and int(version[0]) >= OLDEST_POSTGRES_MAJOR:
            found[int(version[0])] = initdb.parent
    return found


def _missing(what: str, setting: str) -> NoReturn:
    raise CommandError(f"{what} is not on this machine. Install it, or set {setting} to a server of your own.")
