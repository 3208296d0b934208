"""Where data, downloads and sockets live."""

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import quote

import platformdirs

DATABASE_NAME = DATABASE_USER = "fraudui"
POSTGRES_SOCKET = "postgres/.s.PGSQL.5432"
VALKEY_SOCKET = "run/valkey.sock"
LONGEST_SOCKET_PATH = 100  # bytes; macOS allows 103 and Linux 107


def home() -> Path:
    return _configured("FRAUDUI_HOME") or platformdirs.user_data_path("fraudui").resolve()


def cache() -> Path:
    """For what can be fetched or compiled again. A service account may have nowhere to write but FRAUDUI_HOME."""
    usual = platformdirs.user_cache_path("fraudui")
    nearest = next(path for path in (usual, *usual.parents) if os.access(path, os.F_OK))
    return _configured("FRAUDUI_CACHE") or (usual.resolve() if os.access(nearest, os.W_OK) else home() / "cache")


def socket_home(home: Path) -> Path:
    """The path by which clients reach the home's sockets: itself, or a link where an address cannot hold it."""
    if len(bytes(home / POSTGRES_SOCKET)) <= LONGEST_SOCKET_PATH and re.fullmatch(r"[\w ./-]+", str(home), re.ASCII):
        return home
    # Not TMPDIR: it may be long itself, and may differ between two commands.
    return Path(f"/tmp/fraudui-{os.geteuid()}") / hashlib.sha256(bytes(home)).hexdigest()[:16]


def database_url(home: Path) -> str:
    directory = (socket_home(home) / POSTGRES_SOCKET).parent
    return f"postgresql://{DATABASE_USER}@{quote(str(directory), safe='')}:5432/{DATABASE_NAME}"


def broker_url(home: Path) -> str:
    return f"redis+socket://{quote(str(socket_home(home) / VALKEY_SOCKET))}"


def make_private(directory: Path) -> Path:
    """Creates the directory and any missing parents for this user alone. Existing ones are left as they are."""
    if not directory.parent.exists():
        make_private(directory.parent)
    directory.mkdir(mode=0o700, exist_ok=True)
    return directory


def _configured(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().resolve() if value else None
