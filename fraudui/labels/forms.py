from typing import Any

from django import forms

from fraudui.labels.models import Label
from fraudui.labels.periods import PeriodForm
from scoring.streams import STREAMS

EXTRAS = ("events", "features")


class OptionalChoice(forms.ChoiceField):
    def __init__(self, values: list[str], everything: str) -> None:
        super().__init__(
            required=False,
            choices=[("", everything), *((value, value.capitalize()) for value in values)],
            error_messages={"invalid_choice": f"Choose one of {', '.join(values)}."},
        )


class ExportForm(PeriodForm):
    stream = OptionalChoice(list(STREAMS), "All streams")
    segment = forms.CharField(required=False, max_length=255, widget=forms.TextInput({"placeholder": "All segments"}))
    verdict = OptionalChoice(Label.Value.values, "All verdicts")
    include = forms.MultipleChoiceField(
        required=False,
        label="With their",
        choices=[(name, name.capitalize()) for name in EXTRAS],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": f"Choose from {', '.join(EXTRAS)}."},
    )

    def in_words(self) -> dict[str, Any]:
        """What was chosen, as JSON can hold it."""
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        return chosen | {name: chosen[name].isoformat() for name in ("since", "until") if name in chosen}
