"""A segment or a rule: a name, and clauses that must all hold."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django import forms

from fraudui.console.tuning.forms import DraftForm, NumberField
from fraudui.store.models import Event
from fraudui.store.queries import stream_clock
from fraudui.tuning.actions import Refused
from fraudui.tuning.choices import Choices
from scoring.rules import EXTRA, NUMERIC, TEXTUAL, Clause, Rule, numeric_fields, text_fields
from scoring.streams import Stream

CLAUSES, MOST_RULES = 4, 100
PARTS = ("field", "comparison", "value")
EVENTS_READ = 500
SEGMENT_TABLES = ("weights", "floors", "segment_cuts")


class RuleForm(DraftForm):
    """`part` is `segments` or `rules`. `place` is that of the one being edited, or None for a new one."""

    name = forms.CharField(max_length=100)
    opens_case = forms.BooleanField(required=False, label="Always opens a case")
    weight = NumberField((0.1, 10), "1", help_text="Otherwise it is evidence, and counts for as much as it is rare.")

    def __init__(self, stream: Stream, drafted: Choices, data: Any, part: str, place: int | None) -> None:
        super().__init__(stream, drafted, data)
        self.part, self.place, self.present = part, place, list(getattr(self.settings, part))
        rule = Rule("", ()) if place is None else self.present[place]
        self.initial = {"name": rule.name, "opens_case": rule.opens_case, "weight": rule.weight}
        if part == "segments":
            del self.fields["opens_case"], self.fields["weight"]
        fields = _field_choices(stream, (clause.field for clause in rule.clauses))
        comparisons = [("Text", [(each, each) for each in TEXTUAL]), ("Numbers", [(each, each) for each in NUMERIC])]
        self.count = max(CLAUSES, len(rule.clauses))
        for row in range(self.count):
            kinds = forms.ChoiceField(choices=fields), forms.ChoiceField(choices=comparisons)
            for name, field in zip(PARTS, (*kinds, forms.CharField(max_length=2000)), strict=True):
                field.required, field.widget.attrs["aria-label"] = False, f"{name.capitalize()} {row + 1}"
                self.fields[f"{name}_{row}"] = field
        for row, clause in enumerate(rule.clauses):
            self.initial |= {f"{name}_{row}": getattr(clause, name) for name in PARTS}

    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"{name}_{row}"] for name in PARTS] for row in range(self.count)]

    def clean(self) -> None:
        self.clauses = []
        for row in range(self.count):
            field, comparison, value = (self.cleaned_data.get(f"{name}_{row}", "") for name in PARTS)
            try:
                if field or value:
                    self.clauses.append(self._clause(field, comparison, value))
            except ValueError as error:
                self.add_error(f"value_{row}", str(error))
        if not self.clauses and not self.errors:
            raise forms.ValidationError("Give at least one condition.")

    def applied(self) -> Choices:
        entered = self.cleaned_data
        rule = Rule(
            entered["name"], tuple(self.clauses), entered.get("opens_case", False), entered.get("weight") or 1.0
        )
        if self.place is None:
            return with_rules(self.drafted, self.part, [*self.present, rule])
        rules = [rule if place == self.place else each for place, each in enumerate(self.present)]
        return with_rules(self.drafted, self.part, rules, {self.present[self.place].name: rule.name})

    def _clause(self, field: str, comparison: str, value: Any) -> Clause:
        if not field or not value:
            raise ValueError("A condition needs a field and a value.")
        if field in numeric_fields(self.stream):
            with suppress(ValueError):
                value = float(value)
        clause = Clause(field, comparison, value)
        clause.check(self.stream)
        return clause


def with_rules(drafted: Choices, part: str, rules: list[Rule], renamed: dict[str, str] | None = None) -> Choices:
    """A renamed segment keeps its weights, floors and cut. Raises Refused."""
    if len(rules) > MOST_RULES:
        raise Refused(f"A stream can have {MOST_RULES} {part}. Remove one first.")
    if len({rule.name for rule in rules}) < len(rules):
        raise Refused(f"One of the {part} has that name already.")
    changes: dict[str, Any] = {part: tuple(rules)}
    for name in SEGMENT_TABLES if renamed and part == "segments" else ():
        changes[name] = {(renamed or {}).get(key, key): own for key, own in getattr(drafted.settings, name).items()}
    return replace(drafted, settings=replace(drafted.settings, **changes))


def _field_choices(stream: Stream, in_use: Iterable[str]) -> list[Any]:
    others = sorted({*_other_columns(stream), *(name for name in in_use if name.startswith(EXTRA))})
    groups = {
        "Text": [(name, name.replace("_", " ").capitalize()) for name in text_fields(stream)],
        "Other columns of the source": [(name, name.removeprefix(EXTRA)) for name in others],
        "Numbers": [(name, words[0].upper() + words[1:]) for name, words in numeric_fields(stream).items()],
    }
    return [("", "Choose a field"), *((title, own) for title, own in groups.items() if own)]


def _other_columns(stream: Stream) -> set[str]:
    if (clock := stream_clock(stream.name)) is None:
        return set()
    extras = Event.objects.filter(stream=stream.name, time__gte=clock - timedelta(days=2)).values_list("extra")
    return {EXTRA + name for (extra,) in extras[:EVENTS_READ] for name in json.loads(extra or "{}")}
