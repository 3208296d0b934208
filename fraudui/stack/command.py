from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from fraudui.stack.embedded import POSTGRES, embedded_services
from fraudui.stack.schema import migrate_if_needed
from scoring.stored import OtherFormat


class DatabaseCommand(BaseCommand):
    """A command whose `handle` finds the database running and up to date."""

    # The checks import every view, which would slow each start. The tests run them.
    requires_system_checks: list[str] = []
    needs_broker = False

    def execute(self, *args: Any, **options: Any) -> Any:
        with ready_database(broker=self.needs_broker):
            return super().execute(*args, **options)


class UpkeepCommand(DatabaseCommand):
    """Under the wrong user or home, a nightly job would otherwise look after a new, empty database."""

    def execute(self, *args: Any, **options: Any) -> Any:
        if settings.EMBEDDED_DATABASE and not POSTGRES.data.exists():
            raise CommandError(f"There is no database in {settings.HOME}. Check FRAUDUI_HOME.")
        return super().execute(*args, **options)


@contextmanager
def ready_database(*, broker: bool = False) -> Iterator[None]:
    with embedded_services(broker=broker):
        try:
            migrate_if_needed()
            yield
        except OtherFormat as error:
            raise CommandError(str(error)) from error
        # COPY raises psycopg's own errors, which Django does not wrap.
        except (OperationalError, psycopg.OperationalError) as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"Cannot use the database: {cause}") from error
