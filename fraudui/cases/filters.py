from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone

from fraudui.cases import queue, search
from fraudui.cases.models import Case, Verdict
from fraudui.users.models import User
from scoring.streams import STREAMS

STATES = ("open", "snoozed", "closed", "withdrawn", "all")
MARKS = {"escalated": "Escalated", "calls_up": "Calls still up", "overdue": "Overdue", "campaign": "Campaigns"}
DEFAULTS = {"state": "open", "sort": "risk"}


def _choice(choices: Any, help_text: str = "") -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(each, each) for each in choices], required=False, help_text=help_text)


class QueueFilter(forms.Form):
    """The query string of the queue, on the page and in the API."""

    state = _choice(STATES, "`open` by default, which leaves out the snoozed.")
    stream = _choice(STREAMS)
    owner = forms.CharField(max_length=150, required=False, help_text="A user's name, `me` or `none`.")
    only = _choice(MARKS)
    verdict = _choice(Verdict.values)
    segment = forms.CharField(max_length=200, required=False)
    q = forms.CharField(max_length=200, required=False, help_text="An account, customer, contact or case number.")
    sort = _choice(queue.SORTS, "`risk` by default.")
    after = forms.CharField(required=False, help_text="From the `next` of the page before.")

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_state(self) -> str:
        return self.cleaned_data["state"] or DEFAULTS["state"]

    def clean_sort(self) -> str:
        return self.cleaned_data["sort"] or DEFAULTS["sort"]

    def clean_after(self) -> queue.Place | None:
        return self.sort_order.parse(self.cleaned_data["after"]) if self.cleaned_data["after"] else None

    @property
    def sort_order(self) -> queue.Sort:
        return queue.SORTS[self.cleaned_data.get("sort", DEFAULTS["sort"])]

    @property
    def query(self) -> str:
        """The same for any two addresses that show the same view."""
        return self.query_with()

    @cached_property
    def found(self) -> search.Found:
        return search.find(self.cleaned_data["q"])

    def query_with(self, **instead: str) -> str:
        chosen = self.cleaned_data | instead | {"after": ""}
        return urlencode({name: value for name, value in chosen.items() if value not in ("", DEFAULTS.get(name))})

    def cases(self, **instead: str) -> QuerySet[Case]:
        chosen = self.cleaned_data | instead
        states = {"open": queue.awake(), "snoozed": queue.snoozed(), "all": Q()}
        owners = {"": Q(), "me": Q(owner=self.user), "none": Q(owner=None)}
        marks = {
            "": Q(),
            "escalated": Q(escalated=True),
            "calls_up": queue.CALLS_UP,
            "overdue": Q(state=Case.State.OPEN, due__lt=timezone.now()),
            "campaign": ~Q(link=""),
        }
        return Case.objects.filter(
            states.get(chosen["state"], Q(state=chosen["state"])),
            owners.get(chosen["owner"], Q(owner__username=chosen["owner"])),
            marks[chosen["only"]],
            self.found.cases if chosen["q"] else Q(),
            **{name: chosen[name] for name in ("stream", "verdict", "segment") if chosen[name]},
        )

    def page(self) -> queue.QueuePage:
        return queue.queue_page(self.cases(), self.sort_order, self.cleaned_data["after"])

    def to_work(self) -> QuerySet[Case]:
        """The open cases of this view, in its order. A search finds a case; it is no view to work through."""
        return self.sort_order.order(self.cases(state="open", verdict="", q=""))
