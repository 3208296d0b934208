from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from fraudui.cases.models import Verdict
from fraudui.console import runs, upkeep
from fraudui.console.learning import label_imports, queries, spot_checks
from fraudui.console.learning.forms import LabelFileForm, MiningForm
from fraudui.console.models import LabelImport, Run, SpotRound
from fraudui.console.pages import READ, WRITE, for_leads, page, posted
from fraudui.console.results import account_address
from fraudui.console.tuning.publishing import refusal_shown, say_published
from fraudui.ingest.forms import uploaded
from fraudui.ingest.wording import for_a_page
from fraudui.store.queries import account_names
from fraudui.tuning import actions
from fraudui.tuning.queries import live_choices
from fraudui.users.permissions import SignedInRequest
from scoring.reading import ReadError
from scoring.streams import Stream

A_PAGE = 20


@for_leads(*READ, *WRITE)
def models(request: SignedInRequest, stream: Stream) -> HttpResponse:
    if request.method == "POST":
        upkeep.start_training(stream.name, request.user)
        return redirect("learning:models", stream.name)
    return page(
        request,
        "models",
        stream,
        run=runs.runs_of(stream.name, Run.Kind.TRAINING).first(),
        page=Paginator(queries.registry(stream.name), A_PAGE).get_page(request.GET.get("page")),
        in_use=live_choices(stream.name).model_id,
    )


@for_leads(*READ, *WRITE)
def model(request: SignedInRequest, stream: Stream, model_id: int) -> HttpResponse:
    trained = get_object_or_404(queries.registry(stream.name), pk=model_id)
    if request.method != "POST":
        in_use = live_choices(stream.name).model_id
        return page(request, "model", stream, model=trained, facts=trained.facts, in_use=in_use)
    if request.POST.get("action") == "promote":
        with refusal_shown(request):
            say_published(request, actions.promote(trained, request.user))
        return redirect("learning:models", stream.name)
    actions.edit_draft(stream.name, lambda drafted: replace(drafted, model_id=trained.pk))
    return redirect("tuning:queue", stream.name)


@for_leads(*READ, *WRITE)
def rules(request: SignedInRequest, stream: Stream) -> HttpResponse:
    run = runs.runs_of(stream.name, Run.Kind.MINING).first()
    form = MiningForm(posted(request), initial=run.given if run else {})
    if form.is_valid():
        runs.start(stream.name, Run.Kind.MINING, request.user, **form.cleaned_data)
        return redirect(request.path)
    return page(request, "mined", stream, form=form, run=run)


@for_leads(*READ, *WRITE)
def sample(request: SignedInRequest, stream: Stream) -> HttpResponse:
    if request.method == "POST":
        runs.start(stream.name, Run.Kind.SPOT_CHECKS, request.user)
        return redirect(request.path)
    rounds = Paginator(SpotRound.objects.filter(stream=stream.name).order_by("-id"), 1).get_page(
        request.GET.get("page")
    )
    context = {"run": runs.runs_of(stream.name, Run.Kind.SPOT_CHECKS).first(), "page": rounds}
    if not rounds:
        return page(request, "sample", stream, **context)
    checks = list(rounds[0].checks.order_by("id"))
    names = account_names(stream.name, (check.account_key for check in checks))
    rows = [
        (check, names.get(check.account_key), account_address(check.account_key, *spot_checks.period_of(check)))
        for check in checks
    ]
    found = {"drawn": rounds[0], "rows": rows, "missed": spot_checks.missed_in(rounds[0], checks)}
    return page(request, "sample", stream, verdicts=Verdict.values, **context, **found)


@for_leads(*WRITE)
def judge(request: SignedInRequest, check_id: int) -> HttpResponse:
    if (verdict := request.POST.get("verdict", "")) not in Verdict.values:
        raise Http404
    drawn = spot_checks.judge(check_id, verdict, request.user).round
    place = SpotRound.objects.filter(stream=drawn.stream, pk__gte=drawn.pk).count()
    return redirect(f"{reverse('learning:sample', args=[drawn.stream])}?page={place}")


@for_leads(*READ, *WRITE)
def labels(request: SignedInRequest, stream: Stream) -> HttpResponse:
    form, checked = LabelFileForm(posted(request), initial={"stream": stream.name}), None
    if form.is_valid():
        try:
            if (file := uploaded(request)) is None:
                raise ReadError("Choose a file first.")
            intake, options = form.chosen()
            files = intake.load(file.read(), file.name or "labels")
            checked = label_imports.import_labels(files, intake, options, request.user)
        except ReadError as error:
            form.add_error(None, for_a_page(str(error)))
        if checked and checked.pk:
            say = messages.warning if checked.warnings else messages.success
            say(request, f"Imported {checked.name}: {label_imports.summary_of(checked)}.")
            return redirect(request.path)
    imports = Paginator(LabelImport.objects.select_related("author").order_by("-id"), A_PAGE)
    context = {"counts": queries.label_counts(stream.name), "page": imports.get_page(request.GET.get("page"))}
    summary = checked and label_imports.summary_of(checked)
    return page(request, "labels", stream, form=form, checked=checked, summary=summary, **context)


@for_leads(*WRITE)
def withdraw(request: SignedInRequest, stream: Stream, import_id: int) -> HttpResponse:
    messages.success(request, f"Took back {label_imports.withdraw(import_id, request.user):,} labels.")
    return redirect("learning:labels", stream.name)
