import re

from django.core.management import call_command
from django.urls import get_resolver

from tests.users.cast import with_token
from tests.users.test_access import routes


def test_the_openapi_description_is_valid_and_has_every_route_of_the_api(db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=str(tmp_path / "openapi.yml"))

    def shape(route):
        return re.sub(r"<.*?>|\{.*?\}", "*", route).lstrip("/")

    described = {shape(path) for path in with_token("ingest").get("/api/v1/schema/").json()["paths"]}
    served = {shape(route) for route in routes(get_resolver()) if route.startswith("api/")}
    assert served - described == {"api/v1/schema/"}
