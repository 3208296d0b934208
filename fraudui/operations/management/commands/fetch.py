from typing import Any

from django.core.management import BaseCommand, CommandError

from fraudui.stack.binaries import POSTGRES_MAJOR, VALKEY_MAJOR
from fraudui.stack.conda import Package


class Command(BaseCommand):
    help = "Download PostgreSQL and Valkey now, and print where they are: to prepare for a machine with no network."
    requires_system_checks: list[str] = []

    def handle(self, **_: Any) -> None:
        for package in Package("postgresql", POSTGRES_MAJOR), Package("valkey-server", VALKEY_MAJOR):
            if not package.install():
                raise CommandError(f"{package.name} was not fetched. FRAUDUI_CONDA_CHANNEL can name a mirror.")
            self.stdout.write(str(package.prefix))
