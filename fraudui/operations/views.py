from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from fraudui.operations.findings import findings
from fraudui.pipeline.failures.queries import failures
from fraudui.pipeline.failures.retrying import retry_failed
from fraudui.users.models import Role
from fraudui.users.permissions import requires_role


@requires_role(Role.LEAD)
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "operations/status.html", {"findings": findings()})


@requires_role(Role.LEAD)
@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    if request.POST.get("stream") in {each.stream for each in failures()}:
        retry_failed(request.POST["stream"], request.user)  # type: ignore[arg-type]
        messages.success(request, "It is being tried again. What fails again comes back here.")
    return redirect("operations:status")
