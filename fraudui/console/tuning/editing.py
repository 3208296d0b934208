"""The pages on which a draft is edited."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from fraudui.console import runs
from fraudui.console.models import Run
from fraudui.console.pages import READ, WRITE, for_leads, page, posted
from fraudui.console.results import with_examples
from fraudui.console.tuning.forms import DraftForm, PeriodForm, PublishForm, QueueForm, WeightsForm
from fraudui.console.tuning.rule_forms import RuleForm, with_rules
from fraudui.store.queries import stream_clock
from fraudui.tuning import actions, queries
from fraudui.tuning.choices import Choices
from fraudui.tuning.differences import differences
from fraudui.tuning.models import Shadow
from fraudui.users.permissions import SignedInRequest
from scoring.streams import Stream

SEGMENTS_AS_TABS = 10
MOST_OFFERED = 1_000


def tuning_page(request: SignedInRequest, template: str, stream: Stream, **context: Any) -> HttpResponse:
    """With the panel that shows the draft."""
    version = queries.newest_version(stream.name)
    live = Choices.of(version) if version else Choices()
    drafted = queries.drafted_choices(stream.name, live)
    tried = runs.runs_of(stream.name, Run.Kind.WHAT_IF).filter(given__choices=drafted.to_json())
    if version and version.author_id:
        tried = tried.filter(created__gt=version.created)
    panel = {
        "live_version": version,
        "drafted": drafted,
        "changes": differences(stream, live, drafted),
        "tried": tried.exclude(state=Run.State.FAILED).first(),
        "shadow": Shadow.objects.filter(stream=stream.name).select_related("author").first(),
        "period_form": PeriodForm(),
        "publish_form": PublishForm(),
    }
    return page(request, template, stream, **panel, **context)


@for_leads(*READ, *WRITE)
def weights(request: SignedInRequest, stream: Stream) -> HttpResponse:
    drafted = queries.drafted_choices(stream.name)
    names, segment = queries.segment_names(stream.name, drafted.settings), request.GET.get("segment", "")
    if segment and segment not in names:
        messages.error(request, "There is no segment of that name.")
        return redirect("tuning:weights", stream.name)
    form = WeightsForm(stream, drafted, posted(request), segment)
    if _saved(request, form):
        return redirect(request.get_full_path())
    tabs = dict.fromkeys([*names[:SEGMENTS_AS_TABS], segment or None])
    offered = names[:MOST_OFFERED] if len(names) > SEGMENTS_AS_TABS else []
    return tuning_page(request, "weights", stream, form=form, segment=segment, tabs=filter(None, tabs), offered=offered)


@for_leads(*READ, *WRITE)
def queue(request: SignedInRequest, stream: Stream) -> HttpResponse:
    form = QueueForm(stream, queries.drafted_choices(stream.name), posted(request))
    return redirect(request.path) if _saved(request, form) else tuning_page(request, "queue", stream, form=form)


@for_leads(*READ, *WRITE)
def rules(request: SignedInRequest, stream: Stream, part: str) -> HttpResponse:
    drafted = queries.drafted_choices(stream.name)
    present, place = getattr(drafted.settings, part), _place(request.GET.get("edit"), drafted, part)
    form = RuleForm(stream, drafted, posted(request), part, place)
    if _saved(request, form):
        return after_editing(request, stream, part)
    context: dict[str, Any] = {"form": form, "part": part, "noun": part.removesuffix("s"), "rules": present}
    if part == "segments" and (run := runs.runs_of(stream.name, Run.Kind.SEGMENTS).first()):
        context |= {"run": run, "is_stale": Choices.from_json(run.given["choices"]).settings.segments != present}
        context |= {name: with_examples(stream.name, run.result.get(name, [])) for name in ("segments", "suggested")}
    return tuning_page(request, part, stream, **context)


@for_leads(*WRITE)
def arrange(request: SignedInRequest, stream: Stream, part: str) -> HttpResponse:
    """Removes one, or moves it up."""

    def arranged(drafted: Choices) -> Choices:
        present = list(getattr(drafted.settings, part))
        if (place := _place(request.POST.get("remove"), drafted, part)) is not None:
            del present[place]
        elif place := _place(request.POST.get("raise"), drafted, part):
            present.insert(place - 1, present.pop(place))
        return with_rules(drafted, part, present)

    try:
        actions.edit_draft(stream.name, arranged, request.POST.get("seen", ""))
    except actions.Refused as refusal:
        messages.error(request, str(refusal))
    return after_editing(request, stream, part)


def after_editing(request: SignedInRequest, stream: Stream, part: str) -> HttpResponse:
    if part == "segments" and stream_clock(stream.name):
        runs.start(stream.name, Run.Kind.SEGMENTS, request.user, choices=queries.drafted_choices(stream.name).to_json())
    return redirect(reverse(f"tuning:{part}", args=[stream.name]))


def _place(text: str | None, drafted: Choices, part: str) -> int | None:
    if text is None:
        return None
    if text not in map(str, range(len(getattr(drafted.settings, part)))):
        raise Http404
    return int(text)


def _saved(request: SignedInRequest, form: DraftForm) -> bool:
    if not form.is_valid():
        return False
    try:
        actions.edit_draft(form.stream.name, lambda _: form.applied(), request.POST.get("seen", ""))
    except actions.Refused as refusal:
        form.add_error(None, str(refusal))
        return False
    messages.success(request, "Saved to the draft. Nothing live has changed.")
    return True
