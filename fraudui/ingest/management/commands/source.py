from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from django.core.management import CommandError

from fraudui.ingest import queries
from fraudui.ingest.console import plain_errors, printable, say
from fraudui.ingest.models import Source
from fraudui.ingest.options import add_reading_arguments, intake_from
from fraudui.ingest.saved import named_source, source_intake
from fraudui.ingest.sources import actions
from fraudui.ingest.wording import describe_source
from fraudui.stack.command import DatabaseCommand

ACTIONS = ["add", "set", "show", "list", "token", "revoke", "dismiss", "remove"]


class Command(DatabaseCommand):
    help = "Saves how one system's records are read, and gives it a token of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=ACTIONS)
        parser.add_argument("name", nargs="?", metavar="NAME")
        parser.add_argument(
            "--quiet-after",
            metavar="HOURS|auto|never",
            help="when silence raises a warning (default: auto, by the source's own rhythm)",
        )
        add_reading_arguments(parser)

    def handle(self, *args: Any, action: str, name: str | None, **options: Any) -> None:
        if action == "list":
            return self._list()
        if not name:
            raise CommandError(f"Name the source: fraudui source {action} NAME")
        with plain_errors():
            source = Source(name=name, reading={"namespace": name}) if action == "add" else named_source(name)
            if action in ("add", "set"):
                self._save(source, options)
            if action in ("add", "set", "show"):
                self._show(source)
            elif action == "token":
                self.stdout.write(actions.issue_token(source, None))
            else:
                deeds = {
                    "revoke": (actions.revoke_token, f"{name} has no token now."),
                    "dismiss": (actions.dismiss_warnings, f"{name} has no warnings now."),
                    "remove": (actions.remove_source, f"Removed {name}."),
                }
                deed, done = deeds[action]
                deed(source, None)
                say(done)
        return None

    def _save(self, source: Source, options: dict[str, Any]) -> None:
        if options["quiet_after"]:
            source.quiet_hours = _hours(options["quiet_after"])
        intake = intake_from(options, source_intake(source))
        trunks = tuple(filter(None, intake.reading.trunks))
        actions.save_source(source, replace(intake, reading=replace(intake.reading, trunks=trunks)), None)

    def _show(self, source: Source) -> None:
        for label, value in describe_source(source).items():
            self.stdout.write(printable(f"{label}: {value}"))
        self._warn(source.name)

    def _list(self) -> None:
        for source in queries.sources():
            self.stdout.write(source.name)
        self._warn(None)

    def _warn(self, name: str | None) -> None:
        for warning in queries.source_warnings():
            if name in (None, warning.source):
                say(f"Warning: {warning.text}")


def _hours(text: str) -> int | None:
    words = {"auto": None, "never": 0}
    if text not in words and not (text.isdecimal() and len(text) <= 4):
        raise CommandError(f"Give --quiet-after whole hours up to 9999, auto or never, and not {text!r}.")
    return words[text] if text in words else int(text)
