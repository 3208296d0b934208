from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from fraudui.cases.actions.verdicts import LARGEST_LOSS, LONGEST_KIND, LONGEST_NOTE, QUIET_DAYS
from fraudui.cases.models import Case, Verdict
from fraudui.labels.models import Label

VICTIM, CULPRIT = Label.Holder.COMPROMISED, Label.Holder.FRAUDULENT

# Offered on the page, each with what it usually says of the account. Any other words are accepted too.
FRAUD_KINDS = {
    "calls": {
        "premium-rate fraud": VICTIM,
        "hacked PBX": VICTIM,
        "wangiri": VICTIM,
        "subscription fraud": CULPRIT,
        "SIM box": CULPRIT,
        "spam calls": CULPRIT,
    },
    "logins": dict.fromkeys(("account takeover", "credential stuffing", "brute force", "password spraying"), VICTIM),
    "payments": {
        "stolen card": VICTIM,
        "card testing": VICTIM,
        "account takeover": VICTIM,
        "first-party fraud": CULPRIT,
    },
}
LEGIT_REASONS = ("customer confirmed it", "travel", "changed habits", "one-off event", "test traffic", "bad data")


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


class ManyField(forms.TypedMultipleChoiceField):
    """Ticked boxes whose values the action checks."""

    def valid_value(self, value: str) -> bool:
        return "\0" not in value


def _whole_second(end: datetime) -> datetime:
    """The input shows whole seconds. Rounding the end down would leave the last event out of the label."""
    return end + timedelta(microseconds=-end.microsecond % 1_000_000)


class PeriodForm(forms.Form):
    start = MomentField("From", fold=0)
    end = MomentField("To", fold=1)

    def __init__(self, data: Any, start: datetime, end: datetime, auto_id: str = "id_%s", **initial: Any) -> None:
        super().__init__(
            data, auto_id=auto_id, label_suffix="", initial={"start": start, "end": _whole_second(end), **initial}
        )


class FraudForm(PeriodForm):
    """What a verdict of fraud and a report of missed fraud have in common."""

    fraud_kind = forms.CharField(max_length=LONGEST_KIND, required=False)
    kind = forms.CharField(
        max_length=LONGEST_KIND,
        required=False,
        widget=forms.TextInput(
            {"placeholder": "Or in other words", "aria-label": "In other words", "autocomplete": "off"}
        ),
    )
    holder = forms.ChoiceField(choices=Label.Holder.choices, required=False)
    loss = forms.FloatField(min_value=0, max_value=LARGEST_LOSS, required=False)
    note = forms.CharField(
        max_length=LONGEST_NOTE,
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "Optional", "data-enter-sends": True}),
    )

    def clean_note(self) -> str:
        return self.cleaned_data["note"].replace("\r\n", "\n")

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        offered = given.pop("fraud_kind", "")
        given["kind"] = given.get("kind") or offered
        return given


class DispositionForm(FraudForm):
    verdict = forms.ChoiceField(choices=Verdict.choices, error_messages={"required": "Choose a verdict."})
    reason = forms.CharField(max_length=LONGEST_KIND, required=False)
    quiet_days = forms.TypedChoiceField(
        label="Quiet this behaviour for",
        choices=[(1, "a day"), (7, "a week"), (30, "30 days"), (90, "90 days")],
        coerce=int,
        initial=QUIET_DAYS,
        empty_value=None,
        required=False,
    )
    block = ManyField(required=False)
    exceptions = ManyField(coerce=int, required=False)
    seen = forms.IntegerField(required=False)
    shown_end = MomentField("", fold=1)
    revise = forms.BooleanField(required=False)

    @classmethod
    def of(cls, case: Case, earlier: dict[str, Any] | None) -> "DispositionForm":
        """Blank, or filled in with the details of the verdict that is to be revised."""
        if not earlier:
            return cls(None, case.start, case.end, shown_end=_whole_second(case.end).isoformat())
        kind = earlier.get("kind", "")
        field = "fraud_kind" if kind in FRAUD_KINDS[case.stream] else "reason" if kind in LEGIT_REASONS else ""
        if earlier["verdict"] == Verdict.FRAUD:
            field = field or "kind"
        loss = None if earlier.get("loss_added_up") else earlier.get("loss")
        return cls(
            None,
            datetime.fromisoformat(earlier["start"]),
            datetime.fromisoformat(earlier["end"]),
            **{field: kind} if field else {},
            loss=loss and round(loss, 2),
            holder=earlier.get("holder"),
            exceptions=earlier.get("exceptions"),
            block=list(case.list_entries.filter(removed_position=None).values_list("value", flat=True)),
        )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        reason, verdict = given.pop("reason", ""), given.get("verdict")
        if given.pop("shown_end", None) == given.get("end") and verdict == Verdict.FRAUD:
            # The attack may have gone on while the page was open. An end that was left alone follows the case's.
            given["end"] = None
        if verdict != Verdict.FRAUD:
            given["fraud_kind"], given["kind"] = "", reason if verdict == Verdict.LEGIT else ""
        if verdict == Verdict.LEGIT and not (reason or given.get("note")):
            self.add_error("reason", "Choose a reason, or write one in the note.")
        return super().clean()
