"""What the API gives."""

from datetime import UTC
from typing import Any

from django.db import models
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from fraudui.cases import queries
from fraudui.cases.models import Case, Evidence, HistoryEntry
from fraudui.cases.words import entry_in_words
from scoring.breakdown import Breakdown
from scoring.clock import to_datetime


class UtcField(serializers.DateTimeField):
    """The framework would answer in the zone that pages are shown in."""

    def __init__(self, **options: Any) -> None:
        super().__init__(default_timezone=UTC, **options)


class UtcSerializer(serializers.ModelSerializer):
    serializer_field_mapping = {**serializers.ModelSerializer.serializer_field_mapping, models.DateTimeField: UtcField}


def key_field() -> serializers.CharField:
    return serializers.CharField(help_text="A 64-bit integer, as text so that no client rounds it.")


class CaseSerializer(UtcSerializer):
    account_key = key_field()
    state = serializers.CharField(help_text="`open`, `closed` or `withdrawn`.")
    verdict = serializers.CharField(allow_blank=True, help_text="`fraud`, `legit` or `inconclusive`; empty while open.")
    owner = serializers.CharField(allow_null=True)
    calls_up = serializers.BooleanField(allow_null=True, default=False)
    sparkline = serializers.ListField(child=serializers.FloatField())

    class Meta:
        model = Case
        fields = [
            *("id", "account", "risk", "state", "verdict", "reason", "score", "detector"),
            *("stream", "namespace", "account_key", "customer", "segment", "link", "accounts_touched", "accounts_hit"),
            *("stake", "currency", "estimated", "sparkline", "calls_up", "owner", "escalated", "snoozed_until"),
            *("opened", "start", "end", "quiet_until", "created", "due", "decided"),
            *("containment_asked", "containment_done"),
        ]


class CasePageSerializer(serializers.Serializer):
    results = CaseSerializer(many=True)
    next = serializers.CharField(allow_null=True)
    partial = serializers.BooleanField(help_text="So many contacts begin with `q` that some cases are left out.")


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
    discount = serializers.CharField(allow_blank=True)
    contribution = serializers.FloatField()


class FindingSerializer(serializers.Serializer):
    detector = serializers.CharField()
    risk = serializers.FloatField()
    share = serializers.FloatField()
    reasons = serializers.ListField(child=serializers.CharField())


class BreakdownSerializer(serializers.Serializer):
    time = UtcField()
    version = serializers.IntegerField(allow_null=True, help_text="Null where it was computed just now.")
    risk = serializers.FloatField()
    score = serializers.FloatField()
    reasons = serializers.ListField(child=serializers.CharField())
    currency = serializers.CharField(allow_blank=True)
    history_days = serializers.IntegerField()
    attenuation = serializers.CharField(allow_blank=True)
    terms = TermSerializer(many=True)
    findings = FindingSerializer(many=True)


def described(breakdown: Breakdown, risk: float, version: int | None = None) -> dict[str, Any]:
    added = {"time": to_datetime(breakdown.time), "version": version, "risk": risk, "reasons": breakdown.reasons()}
    return vars(breakdown) | added


class HistorySerializer(UtcSerializer):
    user = serializers.CharField(allow_null=True)
    text = serializers.SerializerMethodField()

    class Meta:
        model = HistoryEntry
        fields = ["id", "kind", "time", "user", "text", "note", "details", "change"]

    def get_text(self, entry: HistoryEntry) -> str:
        return entry_in_words(entry)


class CaseDetailSerializer(CaseSerializer):
    breakdown = serializers.SerializerMethodField()
    opening_breakdown = serializers.SerializerMethodField()
    history = serializers.SerializerMethodField()

    class Meta(CaseSerializer.Meta):
        fields = [*CaseSerializer.Meta.fields, "breakdown", "opening_breakdown", "history"]

    @extend_schema_field(BreakdownSerializer)
    def get_breakdown(self, case: Case) -> dict[str, Any]:
        return _evidence(queries.peak_evidence(case))

    @extend_schema_field(BreakdownSerializer)
    def get_opening_breakdown(self, case: Case) -> dict[str, Any]:
        return _evidence(queries.opening_evidence(case))

    @extend_schema_field(HistorySerializer(many=True))
    def get_history(self, case: Case) -> list[dict[str, Any]]:
        return HistorySerializer(queries.history(case), many=True).data


class ConflictSerializer(serializers.Serializer):
    detail = serializers.CharField(help_text="What changed, and who changed it.")
    state = serializers.CharField(required=False)
    verdict = serializers.CharField(required=False, allow_blank=True)


class OutcomeSerializer(serializers.Serializer):
    change = serializers.UUIDField(help_text="What to give to undo it.")
    done = serializers.ListField(child=serializers.IntegerField())
    refused = serializers.ListField(child=serializers.CharField(), help_text="Why each other case was left as it was.")


class TouchedSerializer(serializers.Serializer):
    account_key = key_field()
    namespace = serializers.CharField(allow_blank=True)
    account = serializers.CharField()
    hit = serializers.BooleanField()
    events = serializers.IntegerField()
    first = UtcField()
    last = UtcField()
    money = serializers.FloatField()
    case = serializers.IntegerField(source="case.pk", allow_null=True, default=None)


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return BreakdownSerializer(
        described(Breakdown.from_json(evidence.breakdown), evidence.risk, evidence.version_id)
    ).data
