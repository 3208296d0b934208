"""The events and contacts of a case. An account's are served by the same views, given another scope."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from fraudui.cases import queries
from fraudui.cases.activity.choices import (
    EventsQuery,
    GraphQuery,
    TimelineQuery,
    event_filter,
    event_or_404,
    graph_view,
)
from fraudui.cases.activity.contacts import contacts
from fraudui.cases.activity.destinations import destinations
from fraudui.cases.activity.events import Place, event_page
from fraudui.cases.activity.scope import Scope
from fraudui.cases.activity.timeline import timeline
from fraudui.cases.activity.week import week
from fraudui.cases.api.cases import AnalystView
from fraudui.cases.api.serializers import UtcField
from fraudui.cases.inputs import checked
from fraudui.store.queries import raw_records

EVENTS_A_PAGE = 100


class ScopeEventSerializer(serializers.Serializer):
    place = serializers.CharField(help_text="Names the event, to ask for its raw records.")
    time = UtcField()
    suspicious = serializers.BooleanField()
    values = serializers.DictField(help_text="The stream's fields.")


class EventPageSerializer(serializers.Serializer):
    results = ScopeEventSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class RawRecordSerializer(serializers.Serializer):
    import_id = serializers.IntegerField()
    import_name = serializers.CharField()
    line = serializers.IntegerField()
    values = serializers.DictField()


class ContactSerializer(serializers.Serializer):
    name = serializers.CharField(allow_null=True, help_text="A contact, a range's prefix, or null for all the rest.")
    members = serializers.IntegerField()
    new = serializers.BooleanField()
    during = serializers.IntegerField()
    earlier = serializers.IntegerField()
    country = serializers.CharField(allow_null=True)
    listed = serializers.BooleanField()
    cases = serializers.ListField(child=serializers.IntegerField())


class TotalSerializer(serializers.Serializer):
    start = UtcField()
    total = serializers.FloatField()


class TimelineSerializer(serializers.Serializer):
    metric = serializers.CharField()
    step = serializers.CharField()
    totals = TotalSerializer(many=True)


class HourSerializer(serializers.Serializer):
    weekday = serializers.IntegerField(help_text="0 is Monday.")
    hour = serializers.IntegerField(help_text="In the install's zone.")
    usual = serializers.FloatField(help_text="The mean number of events in the weeks before.")
    current = serializers.FloatField()


class DestinationSerializer(serializers.Serializer):
    name = serializers.CharField()
    usual = serializers.FloatField(help_text="A percentage of the events, as is `current`.")
    current = serializers.FloatField()


class ComparisonSerializer(serializers.Serializer):
    week = HourSerializer(many=True, help_text="Hours with no events are left out.")
    destinations_by = serializers.CharField()
    destinations = DestinationSerializer(many=True)


class ScopedView(AnalystView):
    def scope(self) -> Scope:
        return Scope.of(queries.case_or_404(self.kwargs["case_id"]))


class Events(ScopedView):
    @extend_schema(parameters=[EventsQuery], responses=EventPageSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """Newest first, from the end of the period."""
        scope, asked = self.scope(), checked(EventsQuery, request.query_params)
        page = event_page(scope, event_filter(scope, asked), asked.get("before"), size=EVENTS_A_PAGE)
        names = [name for name in scope.stream.event_fields if name != "time"]
        results = [
            {
                "place": Place.of(event),
                "time": event.time,
                "suspicious": any(start <= event.time <= end for start, end in scope.periods),
                "values": {name: getattr(event, name, None) for name in names},
            }
            for event in page.events
        ]
        following = page.older and replace_query_param(request.build_absolute_uri(), "before", str(page.older))
        return Response(EventPageSerializer({"results": results, "next": following}).data)


class Records(ScopedView):
    @extend_schema(responses=RawRecordSerializer(many=True))
    def get(self, request: Request, place: str, **_: Any) -> Response:
        """The records that an event was built from, as their source wrote them."""
        return Response(RawRecordSerializer(raw_records(event_or_404(self.scope(), place)), many=True).data)


class Contacts(ScopedView):
    @extend_schema(parameters=[GraphQuery], responses=ContactSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The nodes of the graph."""
        scope = self.scope()
        nodes = contacts(scope, graph_view(scope, checked(GraphQuery, request.query_params)))
        plain = [vars(node) | {"cases": [case.pk for case in node.cases]} for node in nodes]
        return Response(ContactSerializer(plain, many=True).data)


class Comparison(ScopedView):
    @extend_schema(responses=ComparisonSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The usual week against this week by hour, and the usual destinations against the period's."""
        scope = self.scope()
        drawn, (field, shares) = week(scope), destinations(scope)
        hours = [
            {
                "weekday": slot[0],
                "hour": slot[1],
                "usual": drawn.usual.get(slot, 0),
                "current": drawn.current.get(slot, 0),
            }
            for slot in sorted(drawn.usual | drawn.current)
        ]
        return Response(ComparisonSerializer({"week": hours, "destinations_by": field, "destinations": shares}).data)


class Timeline(ScopedView):
    @extend_schema(parameters=[TimelineQuery], responses=TimelineSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """One metric by hour or by day, around the period."""
        asked = checked(TimelineQuery, request.query_params)
        drawn = timeline(self.scope(), asked["metric"], asked["step"])
        totals = [{"start": timezone.make_aware(start), "total": total} for start, total in drawn.totals]
        return Response(
            TimelineSerializer({"metric": drawn.metric.name, "step": drawn.step.name, "totals": totals}).data
        )
