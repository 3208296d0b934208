from typing import Any

from django import forms

from fraudui.alerts.channels import CHANNELS
from fraudui.alerts.models import Target, Topic

USUAL_TOPICS = {"people": [topic for topic in Topic if topic != Topic.VERDICT], "webhook": [Topic.VERDICT]}


class TargetForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="Who or what is at the other end, such as “Night shift”.")
    address = forms.CharField(
        max_length=2000,
        # This widget never writes its value back into a page.
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It may hold a password or a token, so it is never shown again.",
    )
    topics = forms.MultipleChoiceField(
        label="Send an alert when",
        choices=Topic.choices,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one."},
    )
    sustained_risk = forms.FloatField(
        label="A high risk is at least", min_value=0, max_value=100, help_text="99.99 is one account-day in 10,000."
    )
    sustained_minutes = forms.IntegerField(
        label="Sustained for, in minutes",
        min_value=0,
        max_value=7 * 24 * 60,
        help_text="Suspicious events still occur this long after. With 0, reaching the risk is enough.",
    )
    customer_data = forms.BooleanField(
        required=False,
        label="Include customer data",
        help_text="The account, customer, segment and reason. A switch needs the account to block it.",
    )
    paused = forms.BooleanField(required=False, label="Pause", help_text="Alerts wait, and are sent when you resume.")
    new_secret = forms.BooleanField(
        required=False, label="Make a new signing secret", help_text="The old one stops working at once."
    )

    def __init__(self, target: Target, data: Any = None) -> None:
        initial = {name: getattr(target, name, None) for name in self.base_fields}
        super().__init__(data, initial=initial | {"topics": target.topics or USUAL_TOPICS[target.kind]})
        self.kind, self.service = target.kind, target.service
        if target.pk:
            self.fields["address"].required = False
            self.fields["address"].help_text = f"Leave it empty to keep the saved one ({target.service})."

    def clean_address(self) -> str:
        if address := self.cleaned_data["address"]:
            self.service = CHANNELS[self.kind].service_of(address)
        return address
