from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from fraudui.audit.api import NewestFirst
from fraudui.audit.filters import Search
from fraudui.audit.models import AuditEntry
from fraudui.users.models import Role
from fraudui.users.permissions import requires_role


@requires_role(Role.LEAD)
def log(request: HttpRequest) -> HttpResponse:
    search, pages = Search(request.GET, AuditEntry.objects.all()), NewestFirst()
    try:
        entries = pages.paginate_queryset(search.qs if search.is_valid() else search.qs.none(), Request(request))
    except NotFound:
        raise Http404 from None
    links = {"newer": pages.get_previous_link(), "older": pages.get_next_link()}
    return render(request, "audit/log.html", {"form": search.form, "entries": entries, **links})
