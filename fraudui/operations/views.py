from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from fraudui.operations.findings import findings
from fraudui.users.models import Role
from fraudui.users.permissions import requires_role


@requires_role(Role.LEAD)
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "operations/status.html", {"findings": findings()})
