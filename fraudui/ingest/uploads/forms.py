from dataclasses import replace
from typing import Any

from django import forms

from fraudui.ingest.forms import ReadingForm
from fraudui.ingest.intake import Intake
from fraudui.ingest.uploads.preview import chosen_mapping
from scoring.reading import ReadError


class CorrectionForm(ReadingForm):
    """Changes how some rows are read, starting from `base`."""

    def __init__(self, base: Intake, data: Any = None, **initial: Any) -> None:
        self.base = base
        super().__init__(base.reading, data, **initial)

    def intake(self) -> Intake:
        """Raises ReadError."""
        if not self.is_bound:
            return self.base
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise ReadError(f"{self[name].label}: {errors[0]}")
        return replace(self.base, reading=self.reading(chosen_mapping(self.data, self.base.reading.mapping)))


class UploadForm(CorrectionForm):
    encoding = forms.CharField(help_text="Only if not UTF-8, UTF-16 or Windows-1252.")
    drop = forms.Field(widget=forms.MultipleHiddenInput)
    mask = forms.Field(widget=forms.MultipleHiddenInput)
    backfill = forms.BooleanField(label="These are old records: notify nobody, and set no due times")
    save_as = forms.SlugField(max_length=50, label="Save these settings as a source named")

    def __init__(self, base: Intake, data: Any = None) -> None:
        super().__init__(base, data, encoding=base.encoding)

    def intake(self) -> Intake:
        """A page can add to what its source drops and masks, but take nothing away."""
        intake = super().intake()
        drop, mask = (tuple(name.replace("\0", "") for name in self[each].data) for each in ("drop", "mask"))
        encoding = self.cleaned_data["encoding"] or None
        return replace(intake, drop=intake.drop + drop, mask=intake.mask + mask, encoding=encoding)
