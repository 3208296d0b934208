from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand

from fraudui.stack.options import add_address
from fraudui.stack.serving import serving, wait_until_stopped


class Command(BaseCommand):
    help = "Run the web server, workers and scheduler, with embedded PostgreSQL and Valkey where none are configured."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        with serving(host, port) as url, suppress(KeyboardInterrupt):
            self.stdout.write(f"fraudui is at {url}  (Ctrl-C stops it)")
            self.stdout.flush()
            wait_until_stopped()
