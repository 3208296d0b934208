import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, transaction

from fraudui.audit.actions import audit
from fraudui.operations.backup import archive, tools
from fraudui.stack.places import make_private
from fraudui.stack.schema import migrate_if_needed

# Starting an install once fills these, and nobody would miss them.
BOILERPLATE = {"auth_permission", "django_content_type", "django_migrations", "django_session", "operations_heartbeat"}
OPTIONS = ("--single-transaction", "--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces")


@contextmanager
def checked_backup(path: Path) -> Iterator[ZipFile]:
    """Reads all of it first, so that a bad file is refused before anything has changed."""
    try:
        with ZipFile(path) as members:
            manifest = json.loads(members.read(archive.MANIFEST))
            is_newer = manifest["format"] > archive.FORMAT
            is_newer = is_newer or not {tuple(each) for each in manifest["migrations"]} <= archive.known_migrations()
            if members.testzip() or not {archive.DATABASE, archive.SECRET_KEY} <= set(members.namelist()):
                raise BadZipFile
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    except (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise CommandError(f"{path} is damaged, or is not a fraudui backup.") from error
    if is_newer:
        raise CommandError(f"{path} was made by a newer fraudui. Upgrade, then restore it.")
    with ZipFile(path) as members:
        yield members


def restore(members: ZipFile) -> None:
    manifest, key = json.loads(members.read(archive.MANIFEST)), members.read(archive.SECRET_KEY).decode()
    if os.environ.get("FRAUDUI_SECRET_KEY") not in (None, "", key):
        raise CommandError(
            "FRAUDUI_SECRET_KEY is not the key in this backup, so masked values would no longer match. "
            "Unset it, or set it to the output of: unzip -p FILE secret-key"
        )
    if manifest["postgresql"] > tools.server_major():
        raise CommandError(f"This backup needs PostgreSQL {manifest['postgresql']} or newer.")
    program = tools.find("pg_restore")
    _clear_unused_database()
    if not os.environ.get("FRAUDUI_SECRET_KEY"):
        _store_key(key)
    with members.open(archive.DATABASE) as dump, tools.running(program, *OPTIONS, stdin=subprocess.PIPE) as process:
        shutil.copyfileobj(dump, cast(IO[bytes], process.stdin))
    migrate_if_needed()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # a dump has no statistics, and pages are slow without them
    audit(None, "backup.restored", Path(members.filename or "").name, made=manifest["made"])


@transaction.atomic
def _clear_unused_database() -> None:
    with connection.cursor() as cursor:
        tables = set(connection.introspection.table_names(cursor))
        is_foreign = bool(tables) and "store_loghead" not in tables
        for table in tables - BOILERPLATE:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if is_foreign or cursor.fetchone():
                raise CommandError(
                    "This install already has data. Restore into a new FRAUDUI_HOME or an empty database."
                )
        cursor.execute(
            """SELECT 1 FROM pg_stat_activity
               WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()"""
        )
        if cursor.fetchone():
            raise CommandError("Something else is using this database. Stop fraudui, then restore.")
        if tables:
            cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")


def _store_key(key: str) -> None:
    path = make_private(settings.HOME) / "secret-key"
    path.touch(0o600)
    with path.open("w") as file:
        file.write(key)
        file.flush()
        os.fsync(file.fileno())
