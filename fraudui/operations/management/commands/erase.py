import shlex
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from fraudui.operations.erasure.actions import erase_account, places_with
from fraudui.operations.erasure.payloads import NotYet
from fraudui.stack.command import UpkeepCommand
from scoring.streams import STREAMS


class Command(UpkeepCommand):
    help = "Erase one account for good: its events, raw records, profile, cases and labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("account", help="as the pages show it")
        parser.add_argument("--stream", required=True, choices=STREAMS)
        parser.add_argument(
            "--namespace", default="", help="by default a source's name; none for files without a source"
        )
        parser.add_argument("--yes", action="store_true", help="do not ask")

    def handle(self, *, account: str, stream: str, namespace: str, yes: bool, **_: Any) -> None:
        if not account.strip():
            raise CommandError("The account is empty.")
        if not yes and not (sys.stdin.isatty() and input("This cannot be undone. Type the account again: ") == account):
            raise CommandError("Nothing was erased. To go ahead without being asked, add --yes.")
        try:
            erased = erase_account(stream, namespace, account)
        except NotYet as reason:
            raise CommandError(f"Nothing was erased. {reason}") from None
        elsewhere = "".join(
            f"\nThat name has events under: --stream {stream} --namespace {shlex.quote(namespace)}"
            for stream, namespace in places_with(account)
        )
        if not erased:
            advice = elsewhere or " Check its spelling and --namespace."
            raise CommandError(f"Nothing is stored about that account in this namespace of {stream}.{advice}")
        for table, rows in sorted(erased.items()):
            self.stdout.write(f"{rows:>10,} from {table}")
        self.stderr.write(f"Erased. Earlier backups and exports still hold the account.{elsewhere}", style_func=str)
