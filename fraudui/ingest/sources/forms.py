from dataclasses import replace
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from fraudui.ingest.forms import NamesField, ReadingForm
from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Source
from fraudui.ingest.options import PLAIN, parse_mapping, rates_in
from fraudui.ingest.saved import source_intake


class SourceForm(ReadingForm):
    name = forms.SlugField(max_length=50, help_text="Letters, digits and hyphens, such as london-pbx.")
    mapping = forms.CharField(
        widget=forms.Textarea({"rows": 3, "placeholder": "account=Extension"}),
        help_text="One FIELD=COLUMN a line, where a column's name does not say what it holds.",
    )
    drop = NamesField(label="Dropped columns", help_text="Never stored, such as a PIN.")
    mask = NamesField(label="Masked columns", help_text="Stored as a keyed hash. Card numbers always are.")
    encoding = forms.CharField(help_text="Only if not UTF-8, UTF-16 or Windows-1252.")
    rates = forms.FileField(label="Rate deck", help_text="Columns prefix and price (a minute), for calls with no cost.")
    forget_rates = forms.BooleanField(label="Remove the rate deck")
    quiet_hours = forms.IntegerField(
        label="Warn after this many silent hours",
        min_value=0,
        max_value=9999,
        help_text="Empty goes by the source's own rhythm. 0 never warns.",
    )

    def __init__(self, source: Source, data: Any = None) -> None:
        self.source, self.saved = source, source_intake(source)
        mapping = "\n".join(f"{field}={column}" for field, column in self.saved.reading.mapping.items())
        own = {name: getattr(source, name) for name in ("drop", "mask", "encoding", "quiet_hours")}
        super().__init__(self.saved.reading, data, mapping=mapping, **own)
        if source.pk:
            del self.fields["name"]
        else:
            self.fields["name"].required = True
            self.fields["namespace"].widget.attrs["placeholder"] = "The source's name"
        if self.saved.rates is None:
            del self.fields["forget_rates"]
        else:
            self.fields["rates"].help_text = f"It has {len(self.saved.rates):,} prefixes. A new file replaces it."

    @property
    def own_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "name" and field.name not in ReadingForm.base_fields]

    def apply(self, deck: UploadedFile | None) -> Intake:
        """Sets the source's own fields, and gives how it reads. Raises ReadError."""
        data = self.cleaned_data
        reading = self.reading(parse_mapping([line for line in data["mapping"].splitlines() if line.strip()]))
        if not self.source.pk:
            self.source.name = data["name"]
            reading = replace(reading, namespace=reading.namespace or data["name"])
        self.source.quiet_hours = data["quiet_hours"]
        rates = None if data.get("forget_rates") else self.saved.rates
        if deck:
            rates = rates_in(PLAIN.load(deck.read(), deck.name or "rates"), reading)
        return Intake(reading, data["drop"], data["mask"], data["encoding"] or None, rates)
