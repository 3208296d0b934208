"""PostgreSQL refuses to run as root, so under root it runs as another user, who cannot enter root's directories."""

import os
import pwd
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError


def is_root() -> bool:
    return os.geteuid() == 0


def open_to_all(directory: Path) -> bool:
    return all(path.stat().st_mode & stat.S_IXOTH for path in (directory, *directory.parents) if path.exists())


@contextmanager
def handed_over(directory: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields the path by which a child reaches the directory, and the Popen options that make it the owner."""
    if not is_root():
        yield str(directory), {}
        return
    user = _service_user()
    if directory.stat().st_uid != user.pw_uid:
        for path in (*directory.rglob("*"), directory):
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
    as_owner = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    if open_to_all(directory.parent):
        yield str(directory), as_owner
        return
    if not Path("/proc/self/fd").is_dir():
        raise CommandError(f"PostgreSQL cannot reach {directory} as {user.pw_name}. Run fraudui as an ordinary user.")
    # An inherited descriptor leads straight into the directory, so the ones above it can stay closed.
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{descriptor}/.", {**as_owner, "pass_fds": [descriptor]}
    finally:
        os.close(descriptor)


def _service_user() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam(settings.SERVICE_USER)
    except KeyError:
        raise CommandError(f"There is no user {settings.SERVICE_USER!r}. Set FRAUDUI_SERVICE_USER.") from None
