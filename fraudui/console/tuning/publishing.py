"""What becomes of a draft, and the versions that it leaves."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from fraudui.console import upkeep
from fraudui.console.pages import READ, WRITE, for_leads
from fraudui.console.tuning.editing import tuning_page
from fraudui.console.tuning.forms import PublishForm
from fraudui.tuning import actions, queries
from fraudui.tuning.choices import Choices
from fraudui.tuning.differences import differences
from fraudui.tuning.models import Shadow, Version
from fraudui.users.permissions import SignedInRequest
from scoring.streams import Stream

VERSIONS_A_PAGE = 25


@contextmanager
def refusal_shown(request: SignedInRequest) -> Iterator[None]:
    try:
        yield
    except actions.Refused as refusal:
        messages.error(request, str(refusal))


def say_published(request: SignedInRequest, version: Version) -> None:
    messages.success(request, f"Published version {version.pk}. It scores {version.stream} from now on.")


@for_leads(*READ)
def versions(request: SignedInRequest, stream: Stream) -> HttpResponse:
    context: dict[str, Any] = {
        "page": Paginator(queries.past_versions(stream.name), VERSIONS_A_PAGE).get_page(request.GET.get("page"))
    }
    # Automatic versions would all come back as the same thing, so only the last one offers it.
    past = queries.past_versions(stream.name)
    context["last_automatic"] = past.filter(author=None).first() if past.exclude(author=None).exists() else None
    if shadow := Shadow.objects.filter(stream=stream.name).first():
        chosen = Choices.of(shadow)
        changes = differences(stream, queries.live_choices(stream.name), chosen)
        shown = {"shadowed": chosen, "shadow_changes": changes, "shadow_run": upkeep.shadow_run(shadow)}
        return tuning_page(request, "versions", stream, **context, **shown)
    return tuning_page(request, "versions", stream, **context)


@for_leads(*WRITE)
def draft(request: SignedInRequest, stream: Stream) -> HttpResponse:
    form, seen = PublishForm(request.POST), request.POST.get("seen", "")
    with refusal_shown(request):
        if not form.is_valid():
            raise actions.Refused(f"Note: {form.errors['note'][0]}")
        match request.POST.get("action"):
            case "publish":
                say_published(
                    request, actions.publish_draft(stream.name, request.user, form.cleaned_data["note"], seen)
                )
            case "shadow":
                actions.start_shadow(stream.name, request.user, form.cleaned_data["note"], seen)
                messages.success(request, "The draft is in shadow. It opens no case.")
            case "discard":
                actions.discard_draft(stream.name, request.user, seen)
                messages.success(request, "Discarded the draft.")
                return redirect("tuning:weights", stream.name)
    return redirect("tuning:versions", stream.name)


@for_leads(*WRITE)
def shadow(request: SignedInRequest, stream: Stream) -> HttpResponse:
    action, seen = request.POST.get("action"), request.POST.get("seen", "")
    if action == "compare":
        run = upkeep.start_shadow_run(get_object_or_404(Shadow, stream=stream.name), request.user)
        return redirect("tuning:run", stream.name, run.pk)
    with refusal_shown(request):
        if version := actions.end_shadow(stream.name, request.user, seen, publish=action == "publish"):
            say_published(request, version)
        else:
            messages.success(request, "Ended the shadow.")
    return redirect("tuning:versions", stream.name)


@for_leads(*WRITE)
def roll_back(request: SignedInRequest, stream: Stream, version_id: int) -> HttpResponse:
    version = actions.roll_back(get_object_or_404(Version, stream=stream.name, pk=version_id), request.user)
    messages.success(request, f"Rolled back to version {version_id}. Version {version.pk} scores {stream.name} now.")
    return redirect("tuning:versions", stream.name)
