"""What someone is told who sends records for the first time."""

import pytest

from tests.ingest.feeding import HEADER, call, post, run, source_client, written
from tests.users.cast import with_token

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_missing_setting_is_named_as_a_parameter_unless_it_is_the_sources_to_give():
    client, body = with_token("ingest"), HEADER + call(zone="")
    assert post(client, body).json()["detail"].endswith("In the API, add ?timezone=… to the address.")
    assert post(client, body, "?timezone=UTC").status_code == 202
    refusal = post(source_client("switch"), body).json()["detail"]
    assert "--timezone" in refusal
    assert "In the API" not in refusal


def test_records_sent_without_the_closing_slash_are_refused_and_not_redirected():
    client = with_token("ingest")
    response = client.post("/api/v1/events/calls?region=GB", HEADER + call(), content_type="text/csv")
    assert response.status_code == 404
    assert response.json()["detail"].endswith("/api/v1/events/calls/?region=GB")
    assert client.get("/api/v1/status").status_code == 301


def test_one_row_is_reported_in_the_singular(tmp_path):
    assert "calls.csv: 1 row: 1 new call (" in run("import", written(tmp_path, HEADER + call()))
