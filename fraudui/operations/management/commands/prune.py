from typing import Any

from django.conf import settings
from django.core.management import CommandError

from fraudui.operations.retention import prune
from fraudui.stack.command import UpkeepCommand


class Command(UpkeepCommand):
    help = "Drop events older than FRAUDUI_RETENTION_DAYS now. The slow worker does this every hour."

    def handle(self, **_: Any) -> None:
        if not settings.RETENTION_DAYS:
            raise CommandError("Retention is off, so everything is kept. Set FRAUDUI_RETENTION_DAYS to turn it on.")
        self.stdout.write(f"Events dropped: {prune():,}.")
