import sys
from getpass import getpass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from fraudui.stack.command import DatabaseCommand
from fraudui.users import two_factor
from fraudui.users.actions import add_user, new_password, set_active, set_password
from fraudui.users.models import Role, User


class Command(DatabaseCommand):
    help = "Add a person who signs in, or an ingest user for a system that sends events; or change a user's access."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "action",
            choices=["add", "reset", "disable", "enable"],
            help="reset sets a new password, removes two-factor codes and lifts a lock-out",
        )
        parser.add_argument("name")
        parser.add_argument("--role", choices=Role.values, help="for add")
        parser.add_argument("--password-stdin", action="store_true", help="read the password from standard input")

    def handle(self, *, action: str, name: str, role: str | None, password_stdin: bool, **_: Any) -> None:
        if (action == "add") != bool(role):
            raise CommandError(f"--role ({', '.join(Role.values)}) is needed with add, and only there.")
        try:
            if role:
                self._add(name, role, password_stdin)
            elif action == "reset":
                self._reset(_named(name), password_stdin)
            else:
                set_active(_named(name), action == "enable", by=None)
                self._say(f"{name} is {action}d.")
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error

    def _add(self, name: str, role: str, from_stdin: bool) -> None:
        if role == Role.INGEST and not from_stdin:
            add_user(name, role)
            self._say(f"Added {name} as {role}.\nMake its token with: fraudui token {name}")
            return
        password, generated = _password(from_stdin)
        add_user(name, role, password)
        self._say(f"Added {name} as {role}.", password if generated else "")

    def _reset(self, user: User, from_stdin: bool) -> None:
        password, generated = _password(from_stdin)
        set_password(user, password, by=None)
        two_factor.remove(user, by=None)
        self._say(f"{user} has a new password, and no two-factor codes.", password if generated else "")

    def _say(self, message: str, password: str = "") -> None:
        self.stderr.write(message, style_func=str)
        if password:
            self.stderr.write("The password, shown only this once:", style_func=str)
            self.stdout.write(password)


def _named(name: str) -> User:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise CommandError(f"There is no user {name}.")
    return user


def _password(from_stdin: bool) -> tuple[str, bool]:
    """Also says whether it was generated."""
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n"), False
    if not sys.stdin.isatty():
        return new_password(), True
    password = getpass("Password: ")
    if getpass("Again: ") != password:
        raise CommandError("The passwords differ.")
    return password, False
