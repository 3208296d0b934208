"""Who may do what. A lead acts as an analyst too, and an administrator as every role."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from rest_framework.permissions import BasePermission

from fraudui.users.models import User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class SignedInRequest(HttpRequest):
    """What a view behind `requires_role` receives."""

    user: User


def requires_role(*roles: str) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not _acts_as(request.user, *roles):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return cast(View, guarded)

    return guard


class HasRole(BasePermission):
    """Admits the `roles` that an API view declares. A view that declares none admits nobody."""

    message = "Your role does not allow this."

    def has_permission(self, request: Any, view: object) -> bool:
        return _acts_as(request.user, *getattr(view, "roles", ()))


def _acts_as(user: object, *roles: str) -> bool:
    return isinstance(user, User) and user.acts_as(*roles)
