from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from fraudui.demo.traffic import load_traffic
from fraudui.stack.address import Address
from fraudui.stack.command import DatabaseCommand
from fraudui.stack.options import add_address
from fraudui.stack.serving import serving, wait_until_stopped
from fraudui.users.actions import new_password
from fraudui.users.models import Role, User


class Command(DatabaseCommand):
    help = "Serves simulated traffic from a data directory of its own, and prints how to sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        Address(host, port).check_free()
        load_traffic()
        with serving(host, port) as url, suppress(KeyboardInterrupt):
            self.stdout.write(f"\nThe demo is at {url}  (Ctrl-C stops it)\n\nSign in as:")
            for role in (Role.ANALYST, Role.LEAD):
                self.stdout.write(f"  {role.value:<8} password {self._sign_in(role)}")
            self.stdout.flush()
            wait_until_stopped()

    def _sign_in(self, role: Role) -> str:
        """Passwords are stored only as hashes, so each start makes new ones."""
        user, _ = User.objects.get_or_create(username=role.value, defaults={"role": role})
        user.set_password(password := new_password())
        user.save()
        return password
