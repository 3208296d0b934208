from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ParseError

from fraudui.store.models import Import


def checked(options: serializers.Serializer) -> dict[str, Any]:
    """Refuses with one sentence in `detail`, as a fault in the records does."""
    if not options.is_valid():
        name, fault = next(iter(options.errors.items()))
        raise ParseError(f"{name}: {fault[0] if isinstance(fault, list) else next(iter(fault.values()))[0]}")
    return dict(options.validated_data)


class ReadingOptionsSerializer(serializers.Serializer):
    """The command's options, less those that name a file on the server."""

    format = serializers.CharField(required=False, help_text="Where the records do not show it.")
    map = serializers.ListField(child=serializers.CharField(), required=False, help_text="FIELD=COLUMN")
    timezone = serializers.CharField(required=False, allow_blank=True, help_text="For times that carry none.")
    region = serializers.CharField(required=False, allow_blank=True, help_text="The home dialling plan, such as GB.")
    outside_prefix = serializers.CharField(required=False, allow_blank=True)
    trunk = serializers.ListField(child=serializers.CharField(), required=False)
    currency = serializers.CharField(required=False, allow_blank=True)
    date_order = serializers.CharField(required=False, allow_blank=True, help_text="dmy or mdy")
    decimal = serializers.CharField(required=False, allow_blank=True, help_text="A point or a comma.")
    namespace = serializers.CharField(required=False, allow_blank=True)


class EventOptionsSerializer(ReadingOptionsSerializer):
    source = serializers.CharField(required=False, help_text="A saved source, whose settings the others override.")
    encoding = serializers.CharField(required=False)
    drop = serializers.ListField(child=serializers.CharField(), required=False, help_text="Never store this column.")
    mask = serializers.ListField(child=serializers.CharField(), required=False, help_text="Store only a keyed hash.")
    backfill = serializers.BooleanField(default=False, help_text="Old records: their cases notify nobody.")


class RereadOptionsSerializer(ReadingOptionsSerializer):
    stream = serializers.CharField(required=False)


class RejectSerializer(serializers.Serializer):
    line = serializers.IntegerField()
    cause = serializers.CharField()


class ReceiptSerializer(serializers.Serializer):
    imports = serializers.ListField(child=serializers.IntegerField())
    accepted = serializers.IntegerField()
    skipped = serializers.IntegerField()
    rejected = serializers.IntegerField()
    rejects = RejectSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())


class StreamStatusSerializer(serializers.Serializer):
    events = serializers.IntegerField()
    pending = serializers.IntegerField()


class StatusSerializer(StreamStatusSerializer):
    streams = serializers.DictField(child=StreamStatusSerializer())


class RefusalSerializer(serializers.Serializer):
    detail = serializers.CharField()


class ImportSerializer(serializers.ModelSerializer):
    source = serializers.SlugRelatedField("name", read_only=True, allow_null=True)

    class Meta:
        model = Import
        fields = (
            *("id", "name", "stream", "format", "channel", "source", "received", "backfill", "state", "reading"),
            *("rows", "events", "merged", "duplicates", "late", "skipped", "rejected"),
            *("earliest", "latest", "gaps", "warnings", "sees_calls_in_progress"),
        )
