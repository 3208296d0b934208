from datetime import datetime
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from fraudui.ingest.models import AccountDetail, Feed, Job, Provenance, Source
from fraudui.ingest.sources.warnings import SourceWarning, warnings_of
from fraudui.store.models import Import

IMPORTS_A_PAGE = 25
ACCOUNTS_SHOWN = 25
FILE_CHANNELS = (Import.Channel.COMMAND, Import.Channel.UPLOAD)


def sources() -> QuerySet[Source]:
    feeds = Prefetch("feeds", Feed.objects.defer("columns").order_by("-received"))
    return Source.objects.defer("rates").prefetch_related(feeds).order_by("name")


def source_names() -> list[str]:
    return list(Source.objects.order_by("name").values_list("name", flat=True))


def source_warnings(now: datetime | None = None) -> list[SourceWarning]:
    """Two queries, however much the sources have sent."""
    return [warning for source in sources() for warning in warnings_of(source, now or timezone.now())]


def imports(source: str | None = None, files_only: bool = False) -> QuerySet[Import]:
    found = Import.objects.select_related("source").defer("columns", "source__rates").order_by("-pk")
    if files_only:
        found = found.filter(channel__in=FILE_CHANNELS)
    return found.filter(source__name=source.replace("\0", "")) if source else found


def page_of_imports(found: QuerySet[Import], before: str | None) -> dict[str, Any]:
    """By id, since counting the imports of a switch that posts each call would take seconds."""
    if before and before.isdecimal() and len(before) < 19:
        found = found.filter(pk__lt=int(before))
    page = list(found[: IMPORTS_A_PAGE + 1])
    return {"imports": page[:IMPORTS_A_PAGE], "older": page[-2].pk if len(page) > IMPORTS_A_PAGE else None}


def successor_of(origin: Import) -> int | None:
    return Provenance.objects.filter(origin=origin).values_list("successor", flat=True).first()


def unfinished_jobs() -> QuerySet[Job]:
    states = (Job.State.WAITING, Job.State.RUNNING, Job.State.FAILED)
    return Job.objects.filter(state__in=states).order_by("-pk")[:IMPORTS_A_PAGE]


def account_detail(namespace: str, account: str) -> AccountDetail | None:
    return AccountDetail.objects.filter(account=account, namespace__in=("", namespace)).order_by("-namespace").first()


def account_details_from(account: str) -> QuerySet[AccountDetail]:
    return AccountDetail.objects.filter(account__gte=account).order_by("account", "namespace")[:ACCOUNTS_SHOWN]
