from datetime import datetime

from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from fraudui.ingest.models import AccountDetail, Feed, Job, Source
from fraudui.ingest.sources.warnings import SourceWarning, warnings_of
from fraudui.store.models import Import

IMPORTS_A_PAGE = 25
FILE_CHANNELS = (Import.Channel.COMMAND, Import.Channel.UPLOAD)


def sources() -> QuerySet[Source]:
    feeds = Prefetch("feeds", Feed.objects.defer("columns").order_by("-received"))
    return Source.objects.defer("rates").prefetch_related(feeds).order_by("name")


def source_warnings(now: datetime | None = None) -> list[SourceWarning]:
    """Two queries, however much the sources have sent."""
    return [warning for source in sources() for warning in warnings_of(source, now or timezone.now())]


def imports(source: str | None = None, files_only: bool = False) -> QuerySet[Import]:
    found = Import.objects.select_related("source").defer("columns", "source__rates").order_by("-pk")
    if files_only:
        found = found.filter(channel__in=FILE_CHANNELS)
    return found.filter(source__name=source) if source else found


def unfinished_jobs() -> QuerySet[Job]:
    states = (Job.State.WAITING, Job.State.RUNNING, Job.State.FAILED)
    return Job.objects.filter(state__in=states).order_by("-pk")[:IMPORTS_A_PAGE]


def account_detail(namespace: str, account: str) -> AccountDetail | None:
    return AccountDetail.objects.filter(account=account, namespace__in=("", namespace)).order_by("-namespace").first()
