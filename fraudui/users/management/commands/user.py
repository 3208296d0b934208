import sys
from getpass import getpass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from fraudui.stack.command import DatabaseCommand
from fraudui.users.actions import add_user, new_password
from fraudui.users.models import Role


class Command(DatabaseCommand):
    help = "Add a person who signs in, or an ingest user for a system that sends events."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["add"])
        parser.add_argument("name")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--password-stdin", action="store_true", help="read the password from standard input")

    def handle(self, *args: Any, name: str, role: str, password_stdin: bool, **options: Any) -> None:
        password = generated = None
        if password_stdin:
            password = sys.stdin.readline().rstrip("\r\n")
        elif role != Role.INGEST and sys.stdin.isatty():
            password = _ask_twice()
        elif role != Role.INGEST:
            password = generated = new_password()

        try:
            add_user(name, role, password)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error

        self.stderr.write(f"Added {name} as {role}.", style_func=str)
        if generated:
            self.stderr.write("The password, shown only this once:", style_func=str)
            self.stdout.write(generated)
        if role == Role.INGEST:
            self.stderr.write(f"Make its token with: fraudui token {name}", style_func=str)


def _ask_twice() -> str:
    password = getpass("Password: ")
    if getpass("Again: ") != password:
        raise CommandError("The passwords differ.")
    return password
