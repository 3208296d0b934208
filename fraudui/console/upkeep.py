"""The runs that nobody has to ask for."""

from datetime import timedelta

from django.utils import timezone

from fraudui.console import runs
from fraudui.console.models import Run
from fraudui.labels.models import Label
from fraudui.store.models import LogHead
from fraudui.store.queries import stream_clock
from fraudui.tuning.choices import Choices
from fraudui.tuning.models import Shadow
from fraudui.users.models import User
from scoring.clock import to_micros
from scoring.learn.shortfall import FEWEST_INCIDENTS
from scoring.streams import STREAMS

RETRAIN_EVERY = timedelta(days=7)
SHADOW_EVERY = timedelta(hours=1)


def start_what_is_due() -> None:
    for stream in STREAMS:
        if _training_is_due(stream):
            start_training(stream, None)
    for shadow in Shadow.objects.all():
        last, clock = shadow_run(shadow), stream_clock(shadow.stream) or shadow.since
        is_stale = last is None or (
            last.created < timezone.now() - SHADOW_EVERY and last.given["until"] != to_micros(clock)
        )
        if is_stale and clock > shadow.since:
            start_shadow_run(shadow, None)


def start_training(stream: str, author: User | None) -> Run:
    unfinished = runs.runs_of(stream, Run.Kind.TRAINING).filter(state__in=runs.UNFINISHED).first()
    position = LogHead.objects.filter(stream=stream).values_list("position", flat=True).first() or 0
    return unfinished or runs.start(stream, Run.Kind.TRAINING, author, position=position)


def start_shadow_run(shadow: Shadow, author: User | None) -> Run:
    until = to_micros(stream_clock(shadow.stream) or shadow.since)
    chosen = {"choices": Choices.of(shadow).to_json(), "since": to_micros(shadow.since), "until": until}
    return runs.start(shadow.stream, Run.Kind.SHADOW, author, **chosen)


def shadow_run(shadow: Shadow) -> Run | None:
    return runs.runs_of(shadow.stream, Run.Kind.SHADOW).filter(created__gte=shadow.created).first()


def _training_is_due(stream: str) -> bool:
    last, labels = runs.runs_of(stream, Run.Kind.TRAINING).first(), Label.objects.standing().filter(stream=stream)
    if last and (
        last.created > timezone.now() - RETRAIN_EVERY or not labels.filter(position__gt=last.given["position"]).exists()
    ):
        return False
    return labels.filter(label=Label.Value.FRAUD).values("account_key").distinct().count() >= FEWEST_INCIDENTS
