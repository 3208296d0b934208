import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import IO, cast
from zipfile import ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.operations.backup import archive, tools


def write_backup(path: Path) -> None:
    """pg_dump reads one snapshot, and each step of the pipeline is one transaction, so nothing has to stop."""
    if path.exists():
        raise CommandError(f"{path} exists. Name a new file.")
    try:
        # Private from the start, and under its name only once it is whole.
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".fraudui-backup-") as folder:
            draft = Path(folder) / "draft"
            draft.touch(0o600)
            with draft.open("wb") as file:
                _write(file)
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
    audit(None, "backup.made", path.name, bytes=path.stat().st_size)


def _write(file: IO[bytes]) -> None:
    manifest = {
        "format": archive.FORMAT,
        "made": timezone.now().isoformat(timespec="seconds"),
        "postgresql": tools.server_major(),
        "migrations": archive.newest_migrations(),
    }
    with ZipFile(file, "w") as members:
        members.writestr(archive.MANIFEST, json.dumps(manifest, indent=2))
        members.writestr(archive.SECRET_KEY, str(settings.SECRET_KEY))
        with (
            members.open(archive.DATABASE, "w", force_zip64=True) as member,
            tools.running(tools.find("pg_dump"), "--format=custom", "--compress=1", stdout=subprocess.PIPE) as dump,
        ):
            shutil.copyfileobj(cast(IO[bytes], dump.stdout), member)
