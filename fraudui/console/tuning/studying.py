"""Asking for a study of the draft, following it, and taking what it suggests."""

from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from fraudui.console import runs
from fraudui.console.models import Run
from fraudui.console.pages import READ, WRITE, for_leads
from fraudui.console.results import shifts_of
from fraudui.console.tuning.editing import after_editing, tuning_page
from fraudui.console.tuning.forms import PeriodForm
from fraudui.console.tuning.publishing import refusal_shown
from fraudui.console.tuning.rule_forms import with_rules
from fraudui.tuning import actions, queries
from fraudui.tuning.choices import Choices
from fraudui.users.permissions import SignedInRequest
from scoring.streams import Stream
from scoring.version import rule_from_json

OWN_PAGES = {Run.Kind.WHAT_IF: "what_if", Run.Kind.SHADOW: "what_if", Run.Kind.WEIGHTS: "suggested_weights"}
HOMES = {
    Run.Kind.SEGMENTS: "tuning:segments",
    Run.Kind.TRAINING: "learning:models",
    Run.Kind.MINING: "learning:rules",
    Run.Kind.SPOT_CHECKS: "learning:sample",
}
# Where a kind of run keeps the rules that it suggests, and the part of the draft that takes them.
SUGGESTIONS = {Run.Kind.SEGMENTS: ("suggested", "segments"), Run.Kind.MINING: ("rules", "rules")}


@for_leads(*WRITE)
def start(request: SignedInRequest, stream: Stream) -> HttpResponse:
    kind, period = request.POST.get("kind", ""), PeriodForm(request.POST)
    if kind == Run.Kind.SEGMENTS:
        return after_editing(request, stream, "segments")
    if not (kind == Run.Kind.WEIGHTS or (kind == Run.Kind.WHAT_IF and period.is_valid())):
        raise Http404
    given = period.cleaned_data if kind == Run.Kind.WHAT_IF else {}
    run = runs.start(stream.name, kind, request.user, choices=queries.drafted_choices(stream.name).to_json(), **given)
    return redirect("tuning:run", stream.name, run.pk)


@for_leads(*READ)
def run_page(request: SignedInRequest, stream: Stream, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, stream=stream.name, pk=run_id, kind__in=OWN_PAGES)
    shifts = shifts_of(run) if run.is_done and run.kind != Run.Kind.WEIGHTS else []
    is_stale = run.kind != Run.Kind.SHADOW and run.given["choices"] != queries.drafted_choices(stream.name).to_json()
    return tuning_page(request, OWN_PAGES[Run.Kind(run.kind)], stream, run=run, shifts=shifts, is_stale=is_stale)


@for_leads(*READ)
def progress(request: SignedInRequest, stream: Stream, run_id: int) -> HttpResponse:
    run = Run.objects.filter(stream=stream.name, pk=run_id, state__in=runs.UNFINISHED).first()
    return render(request, "console/progress.html", {"run": run}) if run else HttpResponseClientRefresh()


@for_leads(*WRITE)
def cancel(request: SignedInRequest, stream: Stream, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, stream=stream.name, pk=run_id)
    runs.cancel(run)
    return redirect(HOMES.get(Run.Kind(run.kind), "tuning:weights"), stream.name)


@for_leads(*WRITE)
def adopt(request: SignedInRequest, stream: Stream, run_id: int) -> HttpResponse:
    """Into the draft."""
    kinds = [Run.Kind.WEIGHTS, *SUGGESTIONS]
    run = get_object_or_404(Run, stream=stream.name, pk=run_id, state=Run.State.DONE, kind__in=kinds)
    key, part = SUGGESTIONS.get(Run.Kind(run.kind), ("", "weights"))
    offered = {str(place): rule_from_json(each["rule"]) for place, each in enumerate(run.result.get(key, ()))}
    if key and request.POST.get("place") not in offered:
        raise Http404

    def adopted(drafted: Choices) -> Choices:
        if not key:
            return replace(drafted, settings=replace(drafted.settings, weights=run.result["weights"]))
        rule, present = offered[request.POST["place"]], getattr(drafted.settings, part)
        if any(each.clauses == rule.clauses for each in present):
            raise actions.Refused("The draft has that already.")
        name = f"Mined rule {run.pk}.{int(request.POST['place']) + 1}" if run.kind == Run.Kind.MINING else rule.name
        return with_rules(drafted, part, [*present, replace(rule, name=name)])

    with refusal_shown(request):
        actions.edit_draft(stream.name, adopted)
        messages.success(request, "Added to the draft. Nothing live has changed.")
    return after_editing(request, stream, part)
