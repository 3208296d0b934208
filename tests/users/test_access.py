"""Every route, for every role. A new route must be added to ACCESS."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from tests.users.cast import signed_in, with_token

ADMINS = {"admin"}
LEADS = {"lead", *ADMINS}
ANALYSTS = {"analyst", *LEADS}
SIGNED_IN = {"ingest", *ANALYSTS}
ANYONE = {"anonymous", *SIGNED_IN}

ACCESS = {
    "health/": ANYONE,
    "sign-in/": ANYONE,
    "sign-out/": SIGNED_IN,
    "": ANALYSTS,
    "cases/<int:case_id>/": ANALYSTS,
    "cases/<int:case_id>/timeline/": ANALYSTS,
    "cases/<int:case_id>/graph/": ANALYSTS,
    "cases/<int:case_id>/events/": ANALYSTS,
    "cases/<int:case_id>/events/<place>/": ANALYSTS,
    "api/v1/cases/": ANALYSTS,
    "api/v1/cases/<int:case_id>/": ANALYSTS,
    "api/v1/cases/<int:case_id>/disposition/": ANALYSTS,
    "incidents/": LEADS,
    "incidents/download/<name>/": LEADS,
    "api/v1/incidents/": LEADS,
    "tuning/": LEADS,
    "tuning/<name>/": LEADS,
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
