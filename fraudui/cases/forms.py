from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from fraudui.cases.actions import LONGEST_KIND, LONGEST_NOTE
from fraudui.cases.models import Case, Verdict

# Offered as the analyst types. Any other kind is accepted too.
COMMON_KINDS = {
    "calls": ("premium-rate fraud", "hacked PBX", "stolen credentials", "subscription fraud", "wangiri", "SIM box"),
    "logins": ("account takeover", "credential stuffing", "brute force", "password spraying"),
    "payments": ("stolen card", "card testing", "account takeover", "first-party fraud"),
}


class MomentField(forms.DateTimeField):
    """Django refuses the hour that repeats when clocks go back. Here `fold` picks the first or the second."""

    def __init__(self, label: str, fold: int) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, format="%Y-%m-%dT%H:%M:%S")
        super().__init__(label=label, required=False, widget=widget)
        self.fold = fold

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        try:
            moment = datetime.fromisoformat(value)
            zone = moment.tzinfo or timezone.get_current_timezone()
            return moment.replace(tzinfo=zone, fold=self.fold).astimezone(UTC)
        except (ValueError, OverflowError) as error:
            raise forms.ValidationError(self.error_messages["invalid"]) from error


class DispositionForm(forms.Form):
    verdict = forms.ChoiceField(choices=Verdict.choices, error_messages={"required": "Choose a verdict."})
    kind = forms.CharField(
        max_length=LONGEST_KIND,
        required=False,
        widget=forms.TextInput({"list": "kinds", "placeholder": "Optional", "autocomplete": "off"}),
    )
    note = forms.CharField(
        max_length=LONGEST_NOTE, required=False, widget=forms.Textarea({"rows": 2, "placeholder": "Optional"})
    )
    start = MomentField("From", fold=0)
    end = MomentField("To", fold=1)

    def __init__(self, case: Case, data: Any = None) -> None:
        # The input shows whole seconds. Rounding the end down would leave the last event out of the label.
        end = case.end + timedelta(microseconds=-case.end.microsecond % 1_000_000)
        super().__init__(data, initial={"start": case.start, "end": end})
        self.common_kinds = COMMON_KINDS.get(case.stream, ())

    def clean_note(self) -> str:
        return self.cleaned_data["note"].replace("\r\n", "\n")
