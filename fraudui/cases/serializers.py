from datetime import UTC
from typing import Any

from django.db import models
from rest_framework import serializers

from fraudui.cases import queries
from fraudui.cases.actions import LONGEST_KIND, LONGEST_NOTE
from fraudui.cases.models import Case, Evidence, HistoryEntry, Verdict
from scoring.breakdown import Breakdown
from scoring.clock import to_datetime


class UtcField(serializers.DateTimeField):
    """The framework would answer in the zone that pages are shown in."""

    def __init__(self, **options: Any) -> None:
        super().__init__(default_timezone=UTC, **options)


class UtcSerializer(serializers.ModelSerializer):
    serializer_field_mapping = {**serializers.ModelSerializer.serializer_field_mapping, models.DateTimeField: UtcField}


class CaseSerializer(UtcSerializer):
    class Meta:
        model = Case
        fields = [
            *("id", "account", "risk", "state", "verdict", "reason", "score"),
            *("stream", "namespace", "customer", "segment"),
            *("opened", "start", "end", "created", "due", "decided"),
        ]


class TermSerializer(serializers.Serializer):
    metric = serializers.CharField()
    window = serializers.CharField()
    start = UtcField()
    unit = serializers.CharField(allow_null=True)
    value = serializers.FloatField()
    baseline = serializers.FloatField()
    floor = serializers.FloatField()
    ratio = serializers.FloatField()
    weight = serializers.FloatField()
    discount = serializers.CharField()
    contribution = serializers.FloatField()


class HistorySerializer(UtcSerializer):
    user = serializers.StringRelatedField()

    class Meta:
        model = HistoryEntry
        fields = ["kind", "time", "user", "note", "details"]


class CaseDetailSerializer(CaseSerializer):
    breakdown = serializers.SerializerMethodField()
    opening_breakdown = serializers.SerializerMethodField()
    history = serializers.SerializerMethodField()

    class Meta(CaseSerializer.Meta):
        fields = [*CaseSerializer.Meta.fields, "breakdown", "opening_breakdown", "history"]

    def get_breakdown(self, case: Case) -> dict[str, Any]:
        return _described(queries.peak_evidence(case))

    def get_opening_breakdown(self, case: Case) -> dict[str, Any]:
        return _described(queries.opening_evidence(case))

    def get_history(self, case: Case) -> list[dict[str, Any]]:
        return HistorySerializer(queries.history(case), many=True).data


class DispositionSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(Verdict.values)
    kind = serializers.CharField(max_length=LONGEST_KIND, required=False, allow_blank=True)
    note = serializers.CharField(max_length=LONGEST_NOTE, required=False, allow_blank=True)
    start = serializers.DateTimeField(required=False, allow_null=True)
    end = serializers.DateTimeField(required=False, allow_null=True)


def _described(evidence: Evidence) -> dict[str, Any]:
    breakdown = Breakdown.from_json(evidence.breakdown)
    return {
        "time": to_datetime(breakdown.time),
        "version": evidence.version_id,
        "risk": evidence.risk,
        "score": breakdown.score,
        "reasons": breakdown.reasons(),
        "currency": breakdown.currency,
        "history_days": breakdown.history_days,
        "terms": TermSerializer(breakdown.terms, many=True).data,
    }
