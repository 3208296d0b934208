"""Every route, for every role. A new route must be added to `routes.py` among its app's tests."""

import re
from importlib import import_module
from pathlib import Path

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from tests.users.cast import signed_in, with_token
from tests.users.roles import ANYONE

ACCESS = {
    route: roles
    for table in sorted(Path(__file__).parents[1].glob("*/routes.py"))
    for route, roles in import_module(f"tests.{table.parent.name}.routes").ACCESS.items()
}


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


def admitted(role, method, route):
    """Roles are checked before anything is looked up, so a 400, 404 or 405 means that the role got in."""
    client = Client() if role == "anonymous" else with_token(role) if route.startswith("api/") else signed_in(role)
    path = "/" + re.sub(r"<(int:)?[^>]+>", lambda match: "1" if match[1] else "calls", route)
    response = client.generic(method, path)
    sent_to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    return response.status_code not in (401, 403) and not sent_to_sign_in


def test_the_table_lists_every_route():
    assert set(routes(get_resolver())) == set(ACCESS)


@pytest.mark.django_db
@pytest.mark.parametrize("route", ACCESS)
def test_a_route_admits_its_roles_and_no_others(route):
    for method in ("GET", "POST"):
        assert {role for role in ANYONE if admitted(role, method, route)} == ACCESS[route], method
