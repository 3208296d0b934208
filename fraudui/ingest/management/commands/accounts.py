from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from fraudui.ingest.account_file import store_accounts
from fraudui.ingest.console import plain_errors, say
from fraudui.ingest.options import add_table_arguments, intake_from
from fraudui.ingest.saved import accounts_intake, find_source
from fraudui.stack.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Stores each account's plan, customer, segment, time zone and opening date, for records from now on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE")
        add("--source", metavar="NAME", help="only for the accounts of this source (default: of every source)")
        add("--namespace", metavar="NAME", help="only for the accounts of this namespace")
        add("--replace", action="store_true", help="also forget the accounts that the file does not list")
        add_table_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors():
            intake = intake_from(options, accounts_intake(find_source(options["source"])))
            count = store_accounts(intake.load_path(options["file"]), intake.reading, None, options["replace"])
        say(f"Stored the details of {count:,} accounts. They hold for records from now on.")
