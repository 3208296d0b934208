from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from django import forms

from fraudui.tuning.queries import Published
from scoring.streams import Metric, Stream
from scoring.version import DEFAULT_SEGMENT, Weights, segment_weights

WEIGHT_RANGE = (0, 10)
CUT_RANGE = (90, 99.999)


def field_name(segment: str, metric: Metric) -> str:
    # By name, not by row: a new segment may arrive while the form is open.
    return f"weight:{quote(segment, safe='')}:{metric.name}"


class NumberField(forms.FloatField):
    """Django's FloatField already refuses NaN and infinity."""

    def __init__(self, limits: tuple[float, float], **options: Any) -> None:
        low, high = limits
        message = f"Enter a number from {low} to {high}."
        errors = dict.fromkeys(("required", "invalid", "min_value", "max_value"), message)
        super().__init__(min_value=low, max_value=high, error_messages=errors, **options)

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


class TuningForm(forms.Form):
    """A row of weights for the default and for each of `segments`. Other segments keep the weights they have."""

    based_on = forms.IntegerField(widget=forms.HiddenInput)
    cut = NumberField(
        CUT_RANGE,
        label="Queue cut",
        help_text="At 99.9, about one account-day in 1,000 opens a case. Lower opens more.",
    )
    note = forms.CharField(
        max_length=500, required=False, widget=forms.TextInput({"placeholder": "What changed, and why"})
    )

    def __init__(self, stream: Stream, base: Published, segments: list[str], data: Mapping[str, Any] | None = None):
        super().__init__(data, initial={"based_on": base.id, "cut": base.settings.cut})
        self.stream = stream
        self.base = base
        self.segments = [DEFAULT_SEGMENT, *segments]
        defaults = segment_weights(stream, base.settings.weights, DEFAULT_SEGMENT)
        for segment in self.segments:
            own = defaults if segment == DEFAULT_SEGMENT else base.settings.weights.get(segment, {})
            for metric in stream.metrics:
                described = {"aria-label": f"{metric.label}, {segment or 'default'}"}
                self.fields[field_name(segment, metric)] = NumberField(
                    WEIGHT_RANGE,
                    required=segment == DEFAULT_SEGMENT,
                    initial=own.get(metric.name),
                    widget=forms.NumberInput({**described, "placeholder": f"{defaults[metric.name]:g}"}),
                )

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        metrics = self.stream.metrics
        return [(segment, [self[field_name(segment, metric)] for metric in metrics]) for segment in self.segments]

    def weights(self) -> Weights:
        weights = dict(self.base.settings.weights)
        for segment in self.segments:
            entered = {metric.name: self.cleaned_data[field_name(segment, metric)] for metric in self.stream.metrics}
            weights[segment] = {name: weight for name, weight in entered.items() if weight is not None}
        return {segment: own for segment, own in weights.items() if own}

    def clean(self) -> None:
        if self.errors:
            raise forms.ValidationError("Nothing was published. Correct the marked values.")
        weights = self.weights()
        for segment in weights:
            if not any(segment_weights(self.stream, weights, segment).values()):
                whose = f"of {segment}" if segment else "in the default row"
                raise forms.ValidationError(f"Every weight {whose} is 0, so no case could open. Raise at least one.")
