from typing import Any

from django.core.management import CommandError

from fraudui.ingest.actions import finish_scoring
from fraudui.pipeline.failures.queries import failures
from fraudui.pipeline.failures.retrying import retry_failed
from fraudui.stack.command import UpkeepCommand


class Command(UpkeepCommand):
    help = "Try again the work that scoring failed on and set aside. Returns when it is scored."

    def handle(self, **_: Any) -> None:
        before = failures()
        for each in before:
            retry_failed(each.stream)
            finish_scoring(each.stream)
        if still := failures():
            raise CommandError("\n".join(map(str, still)))
        self.stdout.write("All of it is scored now." if before else "Nothing is set aside.")
