from typing import Any

from django.core.management.base import CommandError, CommandParser

from fraudui.stack.command import DatabaseCommand
from fraudui.users.actions import issue_token
from fraudui.users.models import User


class Command(DatabaseCommand):
    help = "Print a new API token for a user. It has that user's role."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the user")
        parser.add_argument("--label", default="", help="what the token is for")

    def handle(self, *args: Any, name: str, label: str, **options: Any) -> None:
        user = User.objects.filter(username=name, is_active=True).first()
        if user is None:
            raise CommandError(f"There is no user {name}. Add one with: fraudui user add {name} --role ingest")
        self.stdout.write(issue_token(user, label))
