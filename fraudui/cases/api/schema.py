"""The OpenAPI description of the whole API."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.views import SpectacularJSONAPIView

from fraudui.users.models import Role
from fraudui.users.permissions import HasRole, requires_role


class Schema(SpectacularJSONAPIView):
    roles = tuple(Role)
    permission_classes = [HasRole]


@requires_role(*Role)
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "cases/api.html")


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "fraudui.users.authentication.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
