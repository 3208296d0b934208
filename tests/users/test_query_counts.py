"""Every page and API call takes a bounded number of queries, and no more as its lists grow."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from fraudui.cases.actions import decide
from fraudui.cases.activity.views import PARTS
from fraudui.cases.models import Case, SavedView
from fraudui.console import runs
from fraudui.ingest.models import Job, Source
from fraudui.lists.actions import add_entries
from fraudui.reports.catalogue import REPORTS
from fraudui.store.models import Import
from fraudui.tuning.models import TrainedModel
from fraudui.tuning.queries import live_choices
from fraudui.users.actions import add_user, issue_token
from scoring.clock import to_micros
from tests.alerts.targets import add_target, opened_case
from tests.cases import traffic
from tests.cases.campaign import one_ring_campaign
from tests.ingest.feeding import send
from tests.pipeline.feeding import as_csv, feed
from tests.users.cast import signed_in, user, with_token
from tests.users.test_access import routes

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.filterwarnings("ignore::DeprecationWarning")]

SIGNING_ON = "sign-in/sso/callback/"
USUAL_MOST = 8
MOST = {
    "": 13,
    "cases/<int:case_id>/": 14,
    "cases/<int:case_id>/report/": 15,
    "accounts/<key>/": 9,
    "api/v1/accounts/<str:key>/": 12,
    "tuning/": 11,
    **{f"tuning/<stream>/{tab}": 13 for tab in ("", "queue/", "segments/", "rules/", "runs/<int:run_id>/")},
    "tuning/<stream>/versions/": 11,
    "metrics": 11,
    SIGNING_ON: 31,  # the first time, when it also makes the user
    "system/status/": 15,
}


def add_one_of_everything(number):
    colleague = add_user(f"colleague-{number}", "lead")
    issue_token(colleague, "theirs")
    issue_token(user("admin"), "mine")
    SavedView.objects.create(user=user("admin"), name=f"View {number}")
    Source.objects.create(name=f"pbx-{number}")
    add_target("webhook", "http://localhost/hook", name=f"Target {number}", paused="on")
    add_entries("calls", "block", "number", [f"+2224578000{number}"], colleague)
    opened_case(f"open-{number}", owner=colleague)
    decide(opened_case(f"closed-{number}").pk, colleague, "fraud" if number % 2 else "legit")
    call = traffic.calls()[-1] | {"id": f"more-{number}", "number": f"+3314268530{number}"}
    feed([call, call | {"time": "never"}], source="pbx-0")


def addresses(campaign):
    """For each route, with each thing that its parameters can name."""
    case, client = Case.objects.get(account=traffic.VICTIM), with_token("admin")
    event = client.get(f"/api/v1/cases/{case.pk}/events/").json()["results"][0]
    what_if = runs.start("calls", "what_if", user("admin"), choices=live_choices("calls").to_json(), days=7)
    runs.work_on_one()
    # Training needs weeks of traffic, and the page reads only the facts that it stored.
    model = TrainedModel.objects.create(stream="calls", facts={"since": 0, "until": 0, "features": []})
    send(signed_in("admin"), as_csv(traffic.calls()[-1:]))
    values = {
        "case_id": [case.pk, campaign.pk],
        "key": [case.account_key],
        "period": [f"{to_micros(case.start)}_{to_micros(case.end)}"],
        "place": [event["place"]],
        "name": [*PARTS, "breakdown", *REPORTS, "pbx-0", "csv"],
        "pk": [Import.objects.latest("pk").pk, user("admin").pk, Job.objects.get().pk],
        "model_id": [model.pk],
        "target_id": [add_target("webhook", "http://localhost/hook", paused="on").pk],
        "run_id": [what_if.pk],
        "stream": ["calls"],
        "kind": ["block", "webhook"],
        "side": ["below"],
        "offset": [0],
    }
    for route in routes(get_resolver()):
        found = [f"/{route}?q={traffic.VICTIM}" if route.endswith("accounts/") else f"/{route}"]
        for parameter, name in re.findall(r"(<(?:\w+:)?(\w+)>)", route):
            found = [each.replace(parameter, str(value)) for each in found for value in values.get(name, [0])]
        for address in found:
            yield route, address + f"?place={event['place']}" * address.endswith("records/")


def counts(asked, vouch):
    """Of the addresses that lead somewhere. One that takes no GET is among them, with the cost of saying so."""
    browser, program, found = signed_in("admin"), with_token("admin"), {}
    for route, address in asked:
        client, target = program if route.startswith("api/") else browser, address
        if route == SIGNING_ON:
            target = vouch(client := Client())
        with CaptureQueriesContext(connection) as queries:
            response = client.get(target)
            response.getvalue()
        assert route != SIGNING_ON or response.url == "/me/"
        if response.status_code < 400 or response.status_code == 405:
            found[route, address] = len(queries)
    return found


def test_every_page_takes_few_queries_and_no_more_with_more_rows(vouch):
    campaign = one_ring_campaign()
    feed(traffic.calls())
    for number in range(2):
        add_one_of_everything(number)
    before = counts(list(addresses(campaign)), vouch)
    missing = set(routes(get_resolver())) - {route for route, _ in before}
    assert not missing, "To reach a new route, give its parameters values in `addresses`."
    assert {key: count for key, count in before.items() if count > MOST.get(key[0], USUAL_MOST)} == {}

    for number in range(2, 4):
        add_one_of_everything(number)
    after = counts(before, vouch)
    assert {key: (count, after[key]) for key, count in before.items() if after[key] > count} == {}
