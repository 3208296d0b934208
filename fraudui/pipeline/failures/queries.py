from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, Sum

from fraudui.store.models import FailedWork, LogEntry

NOUNS = {
    LogEntry.Kind.RECORDS: "record",
    LogEntry.Kind.LISTS: "list change",
    FailedWork.SCORING: "account",
}


@dataclass(frozen=True)
class Failures:
    stream: str
    what: str
    since: datetime
    cause: str

    def __str__(self) -> str:
        return f"Scoring of {self.stream} failed on {self.what}, now set aside. Latest cause: {self.cause}."


def failures(since: datetime | None = None) -> list[Failures]:
    """One for each stream that has work set aside."""
    failed = FailedWork.objects.filter(time__gte=since) if since else FailedWork.objects.all()
    found = []
    for stream, first, latest in failed.values_list("stream").annotate(Min("time"), Max("id")).order_by("stream"):
        kinds = failed.filter(stream=stream).values_list("kind").order_by("kind")
        counts = kinds.annotate(Count("account_key", distinct=True), Sum("size"))
        what = " and ".join(_counted(accounts or size, NOUNS.get(kind, kind)) for kind, accounts, size in counts)
        cause = failed.filter(pk=latest).values_list("cause", flat=True).first() or ""
        found.append(Failures(stream, what, first, cause))
    return found


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
