"""Adding to a list, in the same way from the page, the API and the command."""

from dataclasses import dataclass
from datetime import time
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django import forms
from django.utils import timezone

from fraudui.ingest.intake import Intake
from fraudui.labels.periods import MomentField
from fraudui.lists.importing import ROWS, Added, import_entries
from fraudui.lists.values import ANY_TEXT, FIELD_NAMES, FORMS, normalised
from fraudui.users.models import User
from scoring.columns import to_array
from scoring.read import mask
from scoring.read.masking import mask_text
from scoring.read.operator_tables import read_expiries
from scoring.reading import DAMAGE, LINE, RawTable, ReadError, Reading
from scoring.streams import TIMESTAMP, Stream

LONGEST_NOTE = 200


@dataclass(frozen=True)
class Outcome(Added):
    skipped: int

    def __str__(self) -> str:
        others = {"listed already": self.repeated, "removed": self.removed, "unreadable and left out": self.skipped}
        first = f"Added {self.added:,} {'entry' if self.added == 1 else 'entries'}"
        return "; ".join([first, *(f"{count:,} {words}" for words, count in others.items() if count)]) + "."


class AddForm(forms.Form):
    field = forms.ChoiceField(choices=FIELD_NAMES.items(), required=False)
    expires = MomentField(time.max, help_text="The last day on which it holds. Empty is for ever.")
    note = forms.CharField(required=False, max_length=LONGEST_NOTE)
    prefixes = forms.BooleanField(required=False, label="Its numbers are prefixes")
    replace = forms.BooleanField(required=False, label="Replace the entries that have the same note")
    skip_bad = forms.BooleanField(required=False, label="Leave out unreadable lines")

    def for_stream(self, stream: Stream) -> "AddForm":
        field: Any = self.fields["field"]
        field.choices = [(name, FIELD_NAMES[name]) for name in stream.listed]
        return self

    def clean_expires(self) -> Any:
        if (expires := self.cleaned_data["expires"]) and expires <= timezone.now():
            raise forms.ValidationError("That has passed already.")
        return expires


def add(
    stream: Stream, kind: str, rows: pa.Table, chosen: dict[str, Any], user: User | None, file: str = ""
) -> Outcome:
    """`rows` are as `reading` gives them, and `chosen` is an AddForm's. Raises ReadError, and then adds nothing."""
    field, masking = chosen["field"] or stream.listed[0], Intake(Reading()).masking
    if field not in stream.listed:
        raise ReadError(f"A list of {stream.name} can hold only these fields: {', '.join(stream.listed)}.")
    if "field" in rows.column_names and not pc.all(pc.equal(rows["field"], field)).as_py():
        if not chosen["field"]:
            raise ReadError("The file's field column has other fields too. Say which one to import.")
        rows = rows.filter(pc.field("field") == field)
    note = mask_text(chosen["note"] or file[:LONGEST_NOTE], masking)
    if chosen["replace"] and not note:
        raise ReadError("Give the note of the entries to replace.")

    # Events hold a token in place of a card number. So must an entry, or it would leak and never match.
    texts = {name: rows[name] for name in ("note", "value") if name in rows.column_names}
    open_texts = {name: cells for name, cells in texts.items() if name == "note" or field not in FORMS}
    raw = RawTable("", pa.table({**open_texts, LINE: rows[LINE], DAMAGE: pa.nulls(len(rows), pa.string())}))
    texts |= {name: cells for name in open_texts for cells in [mask(raw, masking).rows[name]]}
    values = normalised(field, texts["value"].combine_chunks(), prefixes=chosen["prefixes"], needs_plus=not file)
    bad = np.flatnonzero(to_array(values.is_null()))
    if len(bad) and (not chosen["skip_bad"] or len(bad) == len(rows)):
        others = f" Nor are {len(bad) - 1:,} more." if len(bad) > 1 else ""
        raise ReadError(
            f"Line {rows[LINE][int(bad[0])]} is not {FORMS.get(field, ANY_TEXT)}.{others} Nothing was added."
        )
    if not len(rows):
        raise ReadError("There are no values to add.")
    notes = pa.repeat(note, len(rows))
    if "note" in texts and not (chosen["note"] or chosen["replace"]):
        notes = pc.if_else(pc.equal(texts["note"], ""), note, pc.utf8_slice_codeunits(texts["note"], 0, LONGEST_NOTE))
        notes = pc.replace_substring(notes, "\0", "")
    entries = pa.table([values, _expiry(rows, chosen["expires"]), notes], schema=ROWS).filter(values.is_valid())
    added = import_entries(stream.name, kind, field, entries, user, note if chosen["replace"] else "")
    return Outcome(**vars(added), skipped=len(bad))


def _expiry(rows: pa.Table, chosen: Any) -> pa.Array:
    if "expires" not in rows.column_names:
        return pa.repeat(pa.scalar(chosen, TIMESTAMP), len(rows))
    cells = pa.table({"expires": rows["expires"], LINE: rows[LINE], DAMAGE: pa.nulls(len(rows), pa.string())})
    expiries = read_expiries(RawTable("", cells), timezone.get_current_timezone_name())
    return expiries.fill_null(pa.scalar(chosen, TIMESTAMP))
