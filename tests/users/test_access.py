"""Every route, for every role. A new route must be added to `routes.py` among its app's tests."""

import re
from importlib import import_module
from pathlib import Path

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from fraudui.ingest.models import Source
from fraudui.ingest.sources.actions import issue_token as issue_source_token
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


def client_for(role, route):
    return Client() if role == "anonymous" else with_token(role) if route.startswith("api/") else signed_in(role)


def admitted(client, method, route):
    """Roles are checked before anything is looked up, so a 400, 404 or 405 means that the role got in."""
    path = "/" + re.sub(r"<(int:)?[^>]+>", lambda match: "1" if match[1] else "calls", route)
    response = client.generic(method, path)
    sent_to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    return response.status_code not in (401, 403) and not sent_to_sign_in


def test_the_table_lists_every_route():
    assert set(routes(get_resolver())) == set(ACCESS)


@pytest.mark.django_db
@pytest.mark.parametrize("route", ACCESS)
def test_a_route_admits_its_roles_and_no_others(route):
    clients = {role: client_for(role, route) for role in ANYONE}
    for method in ("GET", "DELETE", "POST"):
        assert {role for role in ANYONE if admitted(clients[role], method, route)} == ACCESS[route], method


@pytest.mark.django_db
def test_a_sources_token_opens_only_what_sending_records_needs():
    token = issue_source_token(Source.objects.create(name="pbx"), None)
    client = Client(headers={"Authorization": f"Bearer {token}"})
    opened = {route for route in ACCESS if ACCESS[route] != ANYONE and admitted(client, "GET", route)}
    assert opened == {"api/v1/events/<str:stream>/", "api/v1/status/"}
