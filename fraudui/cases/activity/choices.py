"""What a reader can ask of each part, on the page and in the API."""

from typing import Any

from django.db.models import Q
from django.http import Http404
from rest_framework import serializers

from fraudui.cases.activity.contacts import View
from fraudui.cases.activity.events import Place, event_at
from fraudui.cases.activity.scope import Scope, contact_fields
from fraudui.cases.activity.usage import STEPS
from fraudui.store.models import Event

FIELD_NAMES = {
    "number": "Numbers",
    "ip": "Addresses",
    "device": "Devices",
    "merchant": "Merchants",
    "account": "Accounts",
}


class PlaceField(serializers.CharField):
    def run_validation(self, *data: Any) -> Place:
        try:
            return Place.parse(super().run_validation(*data))
        except ValueError:
            return self.fail("invalid")


def _text(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, trim_whitespace=False, help_text=help_text or None)


def _by() -> serializers.ChoiceField:
    return serializers.ChoiceField(list(FIELD_NAMES), required=False)


class TimelineQuery(serializers.Serializer):
    metric = _text("By default, the one that adds most to the score.")
    step = serializers.ChoiceField(list(STEPS), default="", allow_blank=True)


class GraphQuery(serializers.Serializer):
    by = _by()
    within = _text("The prefix of a range to open.")
    side = serializers.ChoiceField(["usual", "new"], default="", allow_blank=True)
    skip = serializers.IntegerField(min_value=0, default=0)


class EventsQuery(serializers.Serializer):
    by = _by()
    contact = _text("Only the events with this value of `by`.")
    status = _text("Only the events with this status.")
    before = PlaceField(required=False)


class EventsBothWays(EventsQuery):
    after = PlaceField(required=False)


def graph_fields(scope: Scope) -> list[str]:
    return ["account", *contact_fields(scope.stream)] if scope.campaign else contact_fields(scope.stream)


def graph_view(scope: Scope, asked: dict[str, Any]) -> View:
    fields = graph_fields(scope)
    return View(asked["by"] if asked.get("by") in fields else fields[0], asked["within"], asked["side"], asked["skip"])


def event_filter(scope: Scope, asked: dict[str, Any]) -> Q:
    wanted = {asked.get("by", scope.stream.contact): asked["contact"], "status": asked["status"]}
    return Q(**{field: value for field, value in wanted.items() if value})


def event_or_404(scope: Scope, place: str) -> Event:
    try:
        event = event_at(scope, Place.parse(place))
    except ValueError as error:
        raise Http404 from error
    if event is None:
        raise Http404
    return event
