from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fraudui.reports.catalogue import REPORTS
from fraudui.reports.scope import ScopeForm
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role


@requires_role(Role.LEAD)
@require_safe
def report(request: SignedInRequest, name: str = "queue") -> HttpResponse:
    if name not in REPORTS:
        raise Http404
    form = ScopeForm(request.GET)
    context = {"form": form, "reports": REPORTS, "name": name, "chosen": REPORTS[name]}
    if not form.is_valid():
        return render(request, "reports/page.html", context, status=400)
    measured = {"scope": form.scope, "report": REPORTS[name].measure(form.scope)}
    return render(request, f"reports/{name}.html", context | measured)
