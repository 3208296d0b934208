"""Schemathesis on the whole API, in this process. `API_EXAMPLES=300 API_SEED=7` makes it a longer search."""

import json
import os
from itertools import count

import pytest
import schemathesis
from django.core.management import call_command
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from fraudui.cases.activity.events import Place
from fraudui.cases.models import Case
from fraudui.store.models import Event
from fraudui.users.actions import issue_token
from fraudui.wsgi import application
from scoring.streams import STREAMS
from tests.cases import traffic
from tests.pipeline.feeding import feed, settle, status
from tests.pipeline.weeks import ATTACK, HONEST, VICTIM
from tests.users.cast import signed_in, user, with_token

EXAMPLES, SEED = int(os.environ.get("API_EXAMPLES", 5)), int(os.environ.get("API_SEED", 1))
SEARCH = settings(
    max_examples=EXAMPLES, phases=[Phase.generate], deadline=None, database=None, suppress_health_check=HealthCheck
)


@pytest.fixture
def operations(tmp_path):
    file = tmp_path / "schema.json"
    call_command("spectacular", format="openapi-json", file=file)
    schema = schemathesis.openapi.from_dict(json.loads(file.read_text()))
    schema.app = application
    # Reading comes first, while there is still something to read.
    return sorted((each.ok() for each in schema.get_all_operations()), key=lambda each: each.method.upper() != "GET")


def search(operation, real, token):
    statuses = set()
    modes = st.one_of(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

    @seed(SEED)
    @SEARCH
    @given(modes, st.booleans())
    def ask(case, made_up):
        if not made_up:  # or nearly all would end at "not found"
            case.path_parameters = {name: real.get(name, value) for name, value in case.path_parameters.items()}
        response = case.call(headers={"Authorization": f"Bearer {token}"})
        case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
        statuses.add(response.status_code)

    ask()
    return statuses


def test_no_request_breaks_the_api_or_its_schema(transactional_db, operations, subtests):
    origin, token = feed(HONEST + ATTACK), issue_token(user("admin"))
    case, place = Case.objects.get(), Place.of(Event.objects.filter(account=VICTIM).latest("time"))
    real = {"case_id": case.pk, "id": origin.pk, "stream": "calls", "key": case.account_key, "place": str(place)}
    statuses = set()
    for operation in operations:
        with subtests.test(operation.label):
            statuses |= search(operation, real, token)
    assert statuses >= {200, 400, 404}
    settle()
    assert status()["pending"] == 0, "Whatever was accepted can be scored."


def test_a_name_that_postgresql_cannot_hold_is_refused(db):
    change = {"action": "assign", "cases": [1], "owner": "a\0"}
    assert list(with_token("lead").post("/api/v1/changes/", change, "application/json").json()) == ["owner"]


ODD_VALUES = st.one_of(
    st.text(st.characters(), max_size=12),
    st.integers(),
    st.floats(),
    st.datetimes().map(str),
    st.sampled_from([None, True, "", "x" * 20_000, "1e308", "-1", "\0", "\ud800", [1], {"a": {"b": 1}}, "active"]),
)


@pytest.mark.parametrize("stream", STREAMS)
def test_no_value_in_a_record_breaks_the_api_the_scoring_or_its_cases_page(transactional_db, stream):
    """A schema cannot say what makes a record, so these start from real ones."""
    rows, client = getattr(traffic, stream)(), with_token("ingest")
    feed(rows, stream)
    columns = st.sampled_from([*STREAMS[stream].fields, "another"])

    @seed(SEED)
    @SEARCH
    @given(st.lists(st.dictionaries(columns, ODD_VALUES, min_size=1, max_size=2), min_size=5, max_size=20))
    def send(changes):
        body = json.dumps([rows[-1] | {"id": next(ids)} | change for change in changes])
        response = client.post(f"/api/v1/events/{stream}/?region=GB&timezone=UTC", body, "application/json")
        assert response.status_code in (202, 400)
        settle(stream)

    ids = count()
    send()
    assert status()["events"] > len(rows)
    for case in Case.objects.all():
        for part in "", "timeline/", "graph/", "events/":
            assert signed_in("analyst").get(f"/cases/{case.pk}/{part}").status_code == 200
        assert with_token("analyst").get(f"/api/v1/cases/{case.pk}/").status_code == 200
