from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from fraudui.tuning import actions, queries
from fraudui.tuning.forms import TuningForm, field_name
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.streams import STREAMS

# Django refuses a form of more than 1,000 fields.
SEGMENTS_A_PAGE = 25
VERSIONS_A_PAGE = 25


@requires_role(Role.LEAD)
@require_http_methods(["GET", "HEAD", "POST"])
def tuning(request: SignedInRequest, name: str) -> HttpResponse:
    if name not in STREAMS:
        raise Http404
    stream = STREAMS[name]
    base = queries.newest_published(name)
    names = queries.segment_names(name, base.settings.weights)
    segments = Paginator(names, SEGMENTS_A_PAGE).get_page(request.GET.get("segments"))
    form, status = TuningForm(stream, base, list(segments)), 200

    if request.method == "POST":
        sent = [each for each in names if any(field_name(each, metric) in request.POST for metric in stream.metrics)]
        form, status = TuningForm(stream, base, sent, request.POST), 400
        if form.is_valid():
            cut, note, based_on = (form.cleaned_data[field] for field in ("cut", "note", "based_on"))
            try:
                settings = replace(base.settings, weights=form.weights(), cut=cut)
                version = actions.publish(name, settings, request.user, note, based_on, base.model_id)
            except actions.Superseded as refusal:
                messages.error(request, f"{refusal} Yours was not published. These are the weights now.")
            else:
                messages.success(request, f"Published version {version.pk}. It scores {name} from now on.")
            return redirect(request.get_full_path())

    context = {
        "stream": stream,
        "streams": STREAMS,
        "base": base,
        "form": form,
        "segments": segments,
        "versions": Paginator(queries.past_versions(name), VERSIONS_A_PAGE).get_page(request.GET.get("versions")),
        "in_use": queries.version_in_use(name),
    }
    return render(request, "tuning/tuning.html", context, status=status)
