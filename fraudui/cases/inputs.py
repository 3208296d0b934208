"""What the API takes. The pages' small forms are checked by the same classes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core import exceptions
from rest_framework import serializers

from fraudui.cases import queries
from fraudui.cases.actions.bulk import ACTIONS, MOST_AT_ONCE
from fraudui.cases.actions.verdicts import LARGEST_LOSS, LONGEST_KIND, LONGEST_NOTE, MOST_QUIET_DAYS
from fraudui.cases.models import Verdict
from fraudui.labels.models import Label

LONGEST_SNOOZE_HOURS = 30 * 24
MOST_LISTED = 1000


class ByName(serializers.SlugRelatedField):
    def to_internal_value(self, data: Any) -> Any:
        # Checked as text first: PostgreSQL cannot be asked about a name with a NUL in it.
        return super().to_internal_value(serializers.CharField().run_validation(data))


class Amount(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        # NaN passes any check of bounds.
        return value if value == value else self.fail("invalid")


def _note() -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_NOTE, required=False, allow_blank=True)


def _seen() -> serializers.IntegerField:
    told = "The newest history `id` that you have read. If someone else changed the case after it, you are refused."
    return serializers.IntegerField(required=False, allow_null=True, help_text=told)


class FraudSerializer(serializers.Serializer):
    kind = serializers.CharField(max_length=LONGEST_KIND, required=False, allow_blank=True)
    note = _note()
    holder = serializers.ChoiceField(Label.Holder.values, required=False, allow_blank=True)
    loss = Amount(min_value=0, max_value=LARGEST_LOSS, required=False, allow_null=True)


class DispositionSerializer(FraudSerializer):
    verdict = serializers.ChoiceField(Verdict.values)
    start = serializers.DateTimeField(required=False, allow_null=True)
    end = serializers.DateTimeField(required=False, allow_null=True)
    quiet_days = serializers.IntegerField(min_value=1, max_value=MOST_QUIET_DAYS, required=False)
    block = serializers.ListField(child=serializers.CharField(), max_length=MOST_LISTED, required=False)
    exceptions = serializers.ListField(
        child=serializers.IntegerField(min_value=-(2**63), max_value=2**63 - 1), max_length=MOST_LISTED, required=False
    )
    revise = serializers.BooleanField(required=False)
    seen = _seen()


class ChangeSerializer(serializers.Serializer):
    action = serializers.ChoiceField(list(ACTIONS))
    cases = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        min_length=1,
        max_length=MOST_AT_ONCE,
        error_messages={"required": "Select a case first.", "min_length": "Select a case first."},
    )
    note = _note()
    owner = ByName("username", queryset=queries.analysts(), required=False, allow_null=True)
    hours = Amount(min_value=0.1, max_value=LONGEST_SNOOZE_HOURS, default=24, help_text="How long to snooze.")
    at = serializers.DateTimeField(required=False, allow_null=True, help_text="When containment was asked for or done.")
    seen = _seen()


class SavedViewSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=40)
    query = serializers.CharField(max_length=2000, allow_blank=True, default="")


def checked(kind: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    given = kind(data=data)
    given.is_valid(raise_exception=True)
    return given.validated_data


@contextmanager
def as_bad_request() -> Iterator[None]:
    """Actions raise Django's ValidationError, which the API framework does not know."""
    try:
        yield
    except exceptions.ValidationError as error:
        raise serializers.ValidationError(error.message_dict) from error


def first_message(detail: Any) -> str:
    while isinstance(detail, dict | list):
        detail = next(iter(detail.values() if isinstance(detail, dict) else detail))
    return str(detail)
