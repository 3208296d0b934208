from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from fraudui.stack.command import DatabaseCommand
from fraudui.users.actions import issue_token
from fraudui.users.models import Role, User


class Command(DatabaseCommand):
    help = "Print a new API token for a user. It has that user's role, unless you narrow it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the user")
        parser.add_argument("--label", default="", help="what the token is for")
        parser.add_argument("--scope", default="", choices=Role.values, help="act only as this role")
        parser.add_argument("--read-only", action="store_true", help="refuse every request that changes something")
        parser.add_argument("--days", type=int, help="stop working after this many days (default: never)")

    def handle(self, *, name: str, label: str, scope: str, read_only: bool, days: int | None, **_: Any) -> None:
        user = User.objects.filter(username=name).first()
        if user is None:
            raise CommandError(f"There is no user {name}. Add one with: fraudui user add {name} --role ingest")
        if not user.is_active:
            raise CommandError(f"{name} is disabled. Undo that with: fraudui user enable {name}")
        try:
            self.stdout.write(issue_token(user, label, scope=scope, read_only=read_only, days=days))
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
