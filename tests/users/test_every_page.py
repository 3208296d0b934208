"""Follows every link, on data in which strangers have written markup wherever they can."""

import re
from urllib.parse import urljoin, urlsplit

import pytest
from django.urls import resolve

from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.users.actions import issue_token
from tests.alerts.targets import add_target
from tests.cases import traffic
from tests.cases.pages import Page
from tests.pipeline.feeding import feed, settle
from tests.users.cast import signed_in, user

pytestmark = pytest.mark.django_db(transaction=True)

# Leaves an element or an attribute named `planted` wherever it is not escaped.
MARKUP = """<planted>"' planted="1"></script></title></textarea><planted>"""
FREE_TEXT = ("customer", "segment", "caller_name", "user_agent", "device", MARKUP)
LINKING = ("href", "hx-get", "data-href")
# Pages of one route differ by stream, state or tab, and then repeat themselves.
VISITS_A_ROUTE = 7


def with_markup(row):
    names = {name: MARKUP + row[name] for name in ("id", "account", "merchant") if name in row}
    return row | dict.fromkeys(FREE_TEXT, MARKUP) | names


def plant_markup():
    add_target("webhook", "http://localhost/hook", name=MARKUP, customer_data="on", paused="on")
    issue_token(user("admin"), MARKUP)
    for stream, rows in ("calls", traffic.calls()), ("logins", traffic.logins()), ("payments", traffic.payments()):
        rows = [with_markup(row) for row in rows]
        feed([*rows, rows[0] | {"time": MARKUP}], stream)
    decide(Case.objects.filter(stream="calls").first().pk, user("analyst"), "fraud", kind=MARKUP, note=MARKUP)
    settle()


def crawl(client):
    waiting, seen, visits = ["/", "/?state=closed"], set(), {}
    while waiting:
        address = waiting.pop(0)
        route = resolve(urlsplit(address).path).route
        if address in seen or visits.get(route, 0) == VISITS_A_ROUTE:
            continue
        seen.add(address)
        visits[route] = visits.get(route, 0) + 1
        response = client.get(address, follow=True)
        assert response.status_code in (200, 204), address
        if response["Content-Type"].startswith("text/html"):
            page = Page(response)
            links = [urljoin(address, each[name]) for name in LINKING for each in page.having(name)]
            waiting += [link.partition("#")[0] for link in links if re.match("/(?!static/)", link)]
            yield address, route, response, page
        else:
            response.getvalue()


def test_every_page_keeps_strangers_text_as_text_and_runs_only_our_script_files():
    plant_markup()
    showing_it = set()
    for address, route, response, page in crawl(signed_in("admin")):
        policy = dict(part.strip().split(" ", 1) for part in response["Content-Security-Policy"].split(";"))
        assert policy.get("script-src", policy["default-src"]) == "'self'", address
        assert "no-store" in response["Cache-Control"], address
        for tag, attributes in page.elements:
            assert "planted" not in {tag, *attributes}, address
            assert not [name for name in attributes if name.startswith(("on", "hx-on"))], address
            if tag == "script" and attributes.get("type") != "application/json":
                assert attributes.get("src", "").startswith("/"), address
        if "<planted>" in page.text:
            showing_it.add(route)
    assert showing_it >= {"", "cases/<int:case_id>/", "incidents/", "data/imports/<int:pk>/", "system/audit/", "me/"}
    assert "planted" not in signed_in("lead").get("/metrics").text
