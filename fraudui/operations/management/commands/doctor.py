from typing import Any

from django.core.management import CommandError

from fraudui.operations.findings import Level, findings
from fraudui.stack.command import UpkeepCommand


class Command(UpkeepCommand):
    help = "Check workers, lag, sources and disk. Ends with status 1 if there is a problem; warnings do not count."

    def handle(self, **_: Any) -> None:
        found = findings()
        for finding in found:
            words = " ".join(f"{finding.text} {finding.advice}".split())
            self.stdout.write(f"{finding.level:<8} {finding.topic:<12} {words}")
        if problems := [finding.topic.lower() for finding in found if finding.level == Level.PROBLEM]:
            raise CommandError(f"Needs attention: {', '.join(problems)}.")
