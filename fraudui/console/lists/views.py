from itertools import pairwise
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from fraudui.console.lists import adding, exporting, reading
from fraudui.console.pages import READ, WRITE, for_leads, page, posted
from fraudui.ingest.forms import uploaded
from fraudui.labels.views import as_download
from fraudui.lists import queries
from fraudui.lists.actions import remove_entries
from fraudui.lists.models import Entry
from fraudui.lists.values import FIELD_NAMES, FORMS
from fraudui.users.permissions import SignedInRequest
from scoring.reading import ReadError
from scoring.streams import Stream

A_PAGE = 50


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=255)
    before = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)

    def page_of(self, stream: Stream, kind: str) -> tuple[list[Entry], int | None]:
        """Also gives where the next page starts, if there is one."""
        entries: QuerySet[Entry] = queries.standing(stream.name, kind).select_related("author")
        if text := self.cleaned_data.get("q"):
            entries = queries.matching(entries, text)
        if before := self.cleaned_data.get("before"):
            entries = entries.filter(pk__lt=before)
        found = list(entries[: A_PAGE + 1])
        return found[:A_PAGE], found[A_PAGE - 1].pk if len(found) > A_PAGE else None


def kind_or_404(kind: str) -> str:
    if kind not in Entry.Kind.values:
        raise Http404
    return kind


@for_leads(*READ, *WRITE)
def entries(request: SignedInRequest, stream: Stream, kind: str) -> HttpResponse:
    kind, form = kind_or_404(kind), adding.AddForm(posted(request)).for_stream(stream)
    if form.is_valid():
        try:
            messages.success(request, str(_add(request, stream, kind, form.cleaned_data)))
            return redirect("lists:entries", stream.name, kind)
        except ReadError as error:
            form.add_error(None, str(error))
    search = SearchForm(request.GET)
    search.is_valid()
    found, before = search.page_of(stream, kind)
    context = {
        "kind": kind,
        "kinds": Entry.Kind.choices,
        "entries": [(entry, FIELD_NAMES.get(entry.field, entry.field)) for entry in found],
        "batches": {one.position: one for one, other in pairwise(found) if one.position == other.position},
        "before": before,
        "search": search.cleaned_data,
        "now": timezone.now(),
        "fields": [(name, FIELD_NAMES[name]) for name in stream.listed],
        "forms": [FORMS[name] for name in stream.listed if name in FORMS],
        "formats": exporting.FORMATS.values(),
        "typed": request.POST.get("values", ""),
    }
    return page(request, "lists", stream, form=form, **context)


@for_leads(*WRITE)
def remove(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(Entry, pk=entry_id)
    together = Entry.objects.filter(position=entry.position) if "together" in request.POST else None
    count = remove_entries(
        entry.stream, Entry.objects.filter(pk=entry_id) if together is None else together, request.user
    )
    messages.success(request, f"Removed {count:,} {'entry' if count == 1 else 'entries'}.")
    return redirect("lists:entries", entry.stream, entry.kind)


@for_leads("GET")
def download(request: SignedInRequest, stream: Stream, kind: str) -> HttpResponseBase:
    if not (chosen := exporting.ExportForm(request.GET)).is_valid():
        raise Http404
    return as_download(exporting.export_list(stream, kind_or_404(kind), user=request.user, **chosen.cleaned_data))


def _add(request: SignedInRequest, stream: Stream, kind: str, chosen: dict[str, Any]) -> adding.Outcome:
    typed = request.POST.get("values", "")
    if (file := uploaded(request)) is None:
        return adding.add(stream, kind, reading.lines_of(typed), chosen, request.user)
    if typed.strip():
        raise ReadError("Type values or choose a file, not both.")
    name = file.name or "list"
    return adding.add(stream, kind, reading.rows_of_file(file.read(), name), chosen, request.user, name)
