from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from fraudui.stack.command import ready_database
from fraudui.stack.kernels import compiling
from fraudui.stack.options import add_address
from fraudui.stack.serving import check_can_serve, serving, wait_until_stopped
from fraudui.users.actions import new_password
from fraudui.users.models import Role, User

SIGN_INS = {
    Role.ANALYST: "works the queue",
    Role.LEAD: "also tunes and exports",
    Role.ADMIN: "also manages the install",
}


class Command(BaseCommand):
    help = "Serve simulated traffic from a data directory of its own, and print how to sign in."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        check_can_serve(host, port)
        with ExitStack() as services:
            if not (loaded := settings.HOME / "loaded").exists():
                self._load(services)
                loaded.touch()
            url = services.enter_context(serving(host, port))
            with suppress(KeyboardInterrupt):
                self._welcome(url)
                wait_until_stopped()

    def _load(self, services: ExitStack) -> None:
        with compiling():
            services.enter_context(ready_database(broker=True))
            # Imported late: a second start has no use for the engine.
            from fraudui.demo.loading import load
            from fraudui.demo.traffic import TRAFFIC
        load(TRAFFIC)

    def _welcome(self, url: str) -> None:
        lines = [f"  {role.value:<8} {_renew_password(role)}   {does}" for role, does in SIGN_INS.items()]
        self.stdout.write(f"\nThe demo is at {url}  (Ctrl-C stops it)\n\n  Username Password")
        self.stdout.write("\n".join(lines))
        self.stdout.write(f"\nAll of its traffic is simulated. To start afresh, stop it and delete {settings.HOME}")
        self.stdout.flush()


def _renew_password(role: Role) -> str:
    """Passwords are stored only as hashes, so each start makes new ones."""
    user, _ = User.objects.get_or_create(username=role.value, defaults={"role": role})
    user.set_password(password := new_password())
    user.save()
    return password
