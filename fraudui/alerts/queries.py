from django.db.models import Count, OuterRef, QuerySet, Subquery

from fraudui.alerts.models import Delivery, Target

PAGE_SIZE = 50


def targets() -> QuerySet[Target]:
    """With how many alerts are `waiting` and have `failed`, and the `trouble` of the first that waits."""
    waiting = Delivery.objects.filter(target=OuterRef("pk"), state=Delivery.State.WAITING)
    failed = Delivery.objects.filter(target=OuterRef("pk"), state=Delivery.State.FAILED).exclude(type="test")
    counted = Target.objects.current().annotate(
        waiting=_count(waiting), failed=_count(failed), trouble=Subquery(waiting.order_by("id").values("outcome")[:1])
    )
    return counted.order_by("id")


def log_page(state: str, before: int | None) -> tuple[list[Delivery], int | None]:
    """Newest first, with the `before` of the next page."""
    deliveries = Delivery.objects.select_related("target").defer("data", "customer_data").order_by("-id")
    if state:
        deliveries = deliveries.filter(state=state, target__in=Target.objects.all())
    found = list((deliveries.filter(id__lt=before) if before else deliveries)[: PAGE_SIZE + 1])
    return found[:PAGE_SIZE], found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None


def _count(deliveries: QuerySet[Delivery]) -> Subquery:
    return Subquery(deliveries.values("target").annotate(count=Count("*")).values("count"))
