from typing import Any

from django import forms

from fraudui.console.learning.label_imports import Options
from fraudui.ingest.intake import Intake
from fraudui.labels.forms import OptionalChoice
from scoring.reading import Reading
from scoring.streams import STREAMS


class LabelFileForm(forms.Form):
    """How to read a labels file: on the page, as the API's parameters and as the command's options."""

    stream = OptionalChoice(list(STREAMS), "As the file says")
    namespace = forms.CharField(
        required=False, max_length=255, widget=forms.TextInput({"placeholder": "Wherever the account is"})
    )
    timezone = forms.CharField(
        required=False,
        max_length=100,
        label="Time zone",
        widget=forms.TextInput({"placeholder": "For times with none"}),
    )
    date_order = forms.ChoiceField(
        required=False, choices=[("", "As the file shows"), ("dmy", "Day first"), ("mdy", "Month first")]
    )
    dry_run = forms.BooleanField(required=False)

    def chosen(self) -> tuple[Intake, Options]:
        given: dict[str, Any] = {name: value or None for name, value in self.cleaned_data.items()}
        intake = Intake(Reading(timezone=given["timezone"], date_order=given["date_order"]))
        return intake, Options(given["stream"] or "", given["namespace"], bool(given["dry_run"]))


class MiningForm(forms.Form):
    against = forms.ChoiceField(
        choices=[("everyone", "Against everyone else"), ("nonpayers", "Against accounts that did not pay")],
        widget=forms.Select({"aria-label": "Comparison group"}),
    )
