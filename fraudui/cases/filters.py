from django import forms
from django.db.models import QuerySet

from fraudui.cases import queries
from fraudui.cases.models import Case
from scoring.streams import STREAMS

EVERY_STATE = "all"


class QueueFilter(forms.Form):
    """The query string of the queue, on the page and in the API."""

    state = forms.ChoiceField(choices=[*Case.State.choices, (EVERY_STATE, "All")], required=False)
    stream = forms.ChoiceField(choices=[(name, name) for name in STREAMS], required=False)
    q = forms.CharField(max_length=200, required=False)
    after = forms.CharField(required=False)

    def clean_state(self) -> str:
        return self.cleaned_data["state"] or Case.State.OPEN

    def clean_after(self) -> queries.QueuePlace | None:
        return queries.parse_place(self.cleaned_data["after"]) if self.cleaned_data["after"] else None

    def in_any_state(self) -> QuerySet[Case]:
        cases = Case.objects.all()
        if stream := self.cleaned_data["stream"]:
            cases = cases.filter(stream=stream)
        if text := self.cleaned_data["q"]:
            cases = cases.filter(account__icontains=text)
        return cases

    def page(self) -> queries.QueuePage:
        cases = self.in_any_state()
        if (state := self.cleaned_data["state"]) != EVERY_STATE:
            cases = cases.filter(state=state)
        return queries.queue_page(cases, self.cleaned_data["after"])
