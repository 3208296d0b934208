"""Each form shows one part of a draft, and `applied` gives the settings with what was entered."""

from dataclasses import replace
from typing import Any

from django import forms

from fraudui.tuning.choices import Choices
from fraudui.tuning.differences import BLENDS
from fraudui.tuning.models import TrainedModel
from scoring.configuration import Configuration
from scoring.detectors import DETECTORS
from scoring.streams import Kind, Stream
from scoring.version import DEFAULT_SEGMENT, Weights, segment_floors, segment_weights
from scoring.words import amount_in_words

WEIGHT_RANGE, FLOOR_RANGE, CUT_RANGE = (0, 10), (0.1, 1000), (90, 99.999)
PERIODS = (7, 14, 30, 60)


class NumberField(forms.FloatField):
    """Django's FloatField already refuses NaN and infinity."""

    def __init__(self, limits: tuple[float, float], placeholder: str = "", described: str = "", **options: Any) -> None:
        low, high = limits
        message = f"Enter a number from {low:,} to {high:,}."
        errors = dict.fromkeys(("required", "invalid", "min_value", "max_value"), message)
        widget = forms.NumberInput({"placeholder": placeholder} | ({"aria-label": described} if described else {}))
        options = {"required": False, "widget": widget, **options}
        super().__init__(min_value=low, max_value=high, error_messages=errors, **options)

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


class DraftForm(forms.Form):
    def __init__(self, stream: Stream, drafted: Choices, data: Any) -> None:
        super().__init__(data)
        self.stream, self.drafted, self.settings = stream, drafted, drafted.settings

    def applied(self) -> Choices:
        raise NotImplementedError

    def with_settings(self, **changes: Any) -> Choices:
        return replace(self.drafted, settings=replace(self.settings, **changes))


class WeightsForm(DraftForm):
    """One segment's weights, floors and cut. An empty field inherits."""

    def __init__(self, stream: Stream, drafted: Choices, data: Any, segment: str) -> None:
        super().__init__(stream, drafted, data)
        self.segment, settings = segment, self.settings
        for noun, table, limits, inherit in (
            ("weight", settings.weights, WEIGHT_RANGE, segment_weights),
            ("floor", settings.floors, FLOOR_RANGE, segment_floors),
        ):
            inherited = inherit(stream, table if segment else {}, DEFAULT_SEGMENT)
            for metric in stream.metrics:
                own = table.get(segment, {}).get(metric.name)
                field = NumberField(limits, f"{inherited[metric.name]:g}", f"{metric.label} {noun}", initial=own)
                self.fields[f"{noun}_{metric.name}"] = field
        if segment:
            own_cut = settings.segment_cuts.get(segment)
            self.fields["cut"] = NumberField(CUT_RANGE, "The stream's", label="Its queue cut", initial=own_cut)

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for metric in self.stream.metrics:
            unit = self.stream.unit(metric)
            floors = [
                amount_in_words(each, "seconds", None) if unit is Kind.SECONDS else f"{each:g}"
                for each in metric.floors
            ]
            fields = {noun: self[f"{noun}_{metric.name}"] for noun in ("weight", "floor")}
            words = " / ".join(floors) + (" typical charges" if unit is Kind.MONEY else "")
            rows.append({"label": metric.label, "built_in": words, **fields})
        return rows

    def applied(self) -> Choices:
        cuts = {**self.settings.segment_cuts, self.segment: self.cleaned_data.get("cut")}
        return self.with_settings(
            weights=self._table("weight", self.settings.weights),
            floors=self._table("floor", self.settings.floors),
            segment_cuts={name: cut for name, cut in cuts.items() if cut is not None},
        )

    def clean(self) -> None:
        weights = {} if self.errors else self.applied().settings.weights
        for segment in weights:
            if not any(segment_weights(self.stream, weights, segment).values()):
                raise forms.ValidationError(
                    f"Every weight of {segment or 'the default'} would be 0. Raise at least one."
                )

    def _table(self, noun: str, table: Weights) -> Weights:
        entered = {metric.name: self.cleaned_data[f"{noun}_{metric.name}"] for metric in self.stream.metrics}
        table = {**table, self.segment: {name: number for name, number in entered.items() if number is not None}}
        return {segment: own for segment, own in table.items() if own}


class QueueForm(DraftForm):
    cut = NumberField(
        CUT_RANGE,
        required=True,
        label="Queue cut",
        help_text="At 99.9, about one account-day in 1,000 opens a case. Lower opens more.",
    )
    cases_a_day = NumberField(
        (0.1, 100_000),
        "Not set",
        label="Or cases a day",
        help_text="Sets the cut from what the team can work. It is no cap: a bad day still opens every case.",
    )
    blend = forms.ChoiceField(
        choices=BLENDS.items(), help_text="With the rank sum, detectors must agree. It is 70/30 once models are in use."
    )
    attenuation = NumberField(
        (0, 100),
        required=True,
        label="Attenuation, in %",
        help_text="Taken off the volume score of a heavy user who is within its own peak, and does nothing new.",
    )
    model = forms.TypedChoiceField(
        label="Models", coerce=int, empty_value=None, required=False, help_text="Train them under Learning."
    )

    def __init__(self, stream: Stream, drafted: Choices, data: Any) -> None:
        super().__init__(stream, drafted, data)
        settings = self.settings
        self.initial = vars(settings) | {"attenuation": round(100 * settings.attenuation, 6), "model": drafted.model_id}
        trained = TrainedModel.objects.filter(stream=stream.name).order_by("-id").values_list("id", flat=True)
        self.fields["model"].choices = [("", "None"), *((pk, f"Model {pk}") for pk in trained)]  # type: ignore[attr-defined]
        for name, detector in DETECTORS.items():
            own = settings.shares.get(name)
            self.fields[f"share_{name}"] = NumberField((0, 1), "Automatic", label=detector.label, initial=own)

    def shares(self) -> list[forms.BoundField]:
        return [self[f"share_{name}"] for name in DETECTORS]

    def applied(self) -> Choices:
        entered = self.cleaned_data
        chosen = self.with_settings(
            **{name: entered[name] for name in ("cut", "cases_a_day", "blend")},
            attenuation=entered["attenuation"] / 100,
            shares={name: share for name in DETECTORS if (share := entered[f"share_{name}"]) is not None},
        )
        return replace(chosen, model_id=entered["model"])

    def clean(self) -> None:
        untrained = (name for name, detector in DETECTORS.items() if detector.is_ready(Configuration()))
        if all(self.cleaned_data.get(f"share_{name}") == 0 for name in untrained):
            raise forms.ValidationError("Give a share to at least one detector that needs no model.")


class PublishForm(forms.Form):
    note = forms.CharField(
        max_length=500, required=False, widget=forms.TextInput({"placeholder": "What changed, and why"})
    )


class PeriodForm(forms.Form):
    days = forms.TypedChoiceField(
        choices=[(days, f"Last {days} days") for days in PERIODS],
        coerce=int,
        initial=14,
        widget=forms.Select({"aria-label": "Period"}),
    )
