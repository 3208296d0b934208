"""The settings that a source, an upload and a second reading share."""

from dataclasses import asdict
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Source
from fraudui.ingest.options import intake_from
from fraudui.ingest.saved import accounts_intake
from fraudui.ingest.wording import SETTINGS
from scoring.formats import FORMATS
from scoring.read.settings import TABLE
from scoring.reading import Reading, TooLarge
from scoring.streams import STREAMS

AS_SHOWN = ("", "As the records show")
DATE_ORDERS = [AS_SHOWN, ("dmy", "Day first: 31/01"), ("mdy", "Month first: 01/31")]


@cache
def zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


def uploaded(request: HttpRequest, name: str = "file") -> UploadedFile | None:
    """Django drops the files of a request past the limit, as if none had been chosen."""
    if int(request.META.get("CONTENT_LENGTH") or 0) > settings.UPLOAD_LIMIT:
        raise TooLarge(too_large_message())
    return request.FILES.get(name)


def too_large_message() -> str:
    limit = f"{settings.UPLOAD_LIMIT / 2**20:g} MB"
    return f"The limit for an upload is {limit}. Compress the file with gzip or zip, or use fraudui import."


class NamesField(forms.CharField):
    """Names with commas between them."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(name.strip() for name in super().clean(value).split(",") if name.strip())


class ReadingForm(forms.Form):
    stream = forms.ChoiceField(choices=[AS_SHOWN, *((name, name.capitalize()) for name in STREAMS)])
    format = forms.ChoiceField(
        choices=[AS_SHOWN, (TABLE, "Any table"), *((name, each.title) for name, each in FORMATS.items())]
    )
    timezone = forms.CharField(
        help_text="For times that carry none, such as Europe/London.", widget=forms.TextInput({"list": "zones"})
    )
    region = forms.CharField(help_text="The home country, such as GB or US.")
    outside_prefix = forms.CharField(help_text="What is dialled for an outside line.")
    trunks = NamesField(help_text="Channels to carriers, with commas between. * matches anything.")
    currency = forms.CharField(help_text="For money that names none, such as EUR.")
    date_order = forms.ChoiceField(choices=DATE_ORDERS)
    decimal = forms.ChoiceField(choices=[AS_SHOWN, (".", "Point: 1,234.50"), (",", "Comma: 1.234,50")])
    namespace = forms.CharField(help_text="Equal account names are one account only within a namespace.")

    def __init__(self, reading: Reading, data: Any = None, **initial: Any) -> None:
        super().__init__(data, initial=asdict(reading) | initial)
        for name, field in self.fields.items():
            field.required, field.label = False, SETTINGS.get(name, field.label)
        for name, default in {"timezone": settings.DEFAULT_TIMEZONE, "region": settings.DEFAULT_REGION}.items():
            self.fields[name].widget.attrs["placeholder"] = default or ""

    @property
    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in ReadingForm.base_fields]

    @property
    def zones(self) -> list[str]:
        return zones()

    def reading(self, mapping: dict[str, str]) -> Reading:
        given = {name: self.cleaned_data[name] for name in ReadingForm.base_fields if self.cleaned_data[name]}
        capitals = {name: given[name].upper() for name in ("region", "currency") if name in given}
        return Reading(**given | capitals, mapping=mapping)


class AccountsForm(forms.Form):
    source = forms.ModelChoiceField(
        Source.objects.order_by("name"), empty_label="Every source", required=False, label="For the accounts of"
    )
    date_order = forms.ChoiceField(choices=DATE_ORDERS, required=False)
    mapping = forms.CharField(
        label=SETTINGS["mapping"],
        required=False,
        help_text="Only where a column has another name: account=Line, plan=Product",
    )
    replace = forms.BooleanField(label="Forget the accounts that this file does not list", required=False)

    def intake(self) -> Intake:
        pairs = [pair for pair in self.cleaned_data["mapping"].split(",") if pair.strip()]
        options = {"date_order": self.cleaned_data["date_order"], "map": pairs}
        return intake_from(options, accounts_intake(self.cleaned_data["source"]))
