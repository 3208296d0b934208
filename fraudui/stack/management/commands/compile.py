from typing import Any

from django.core.management import BaseCommand

from fraudui.stack.kernels import ensure_compiled


class Command(BaseCommand):
    help = "Compile the scoring engine now, so that the first records need not wait for it."
    requires_system_checks: list[str] = []

    def handle(self, **_: Any) -> None:
        ensure_compiled()
