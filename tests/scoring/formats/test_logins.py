import json

import pytest

from tests.scoring.formats.reading import at, events, parsed

NOON, STAMP = at("12:00:00"), "2025-06-02T12:00:00.000Z"
ADDRESS = "203.0.113.7"
FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def okta(result="SUCCESS", kind="user.session.start", actor="User"):
    return {
        "uuid": f"{kind} {result}",
        "published": STAMP,
        "eventType": kind,
        "actor": {"id": "00u1", "type": actor, "alternateId": "Ann@example.com"},
        "outcome": {"result": result},
        "client": {
            "ipAddress": ADDRESS,
            "userAgent": {"rawUserAgent": FIREFOX},
            "geographicalContext": {"country": "New Zealand"},
        },
    }


def entra(code=0, **changes):
    return {
        "id": f"sign-in {code}",
        "createdDateTime": STAMP,
        "userPrincipalName": "ann@example.com",
        "ipAddress": ADDRESS,
        "isInteractive": True,
        "status": {"errorCode": code},
        "deviceDetail": {"browser": "Firefox 128.0", "operatingSystem": "Linux", "deviceId": ""},
        "location": {"countryOrRegion": "NZ"},
    } | changes


def monitored(record):
    return {"time": "6/2/2025 12:02:44 PM", "category": "SignInLogs", "properties": record}


def auth0(kind="s", **changes):
    return {
        "log_id": "9" * 50 + kind,
        "date": STAMP,
        "type": kind,
        "user_id": "",
        "user_name": "ann@example.com",
        "ip": ADDRESS,
        "user_agent": "Firefox 128.0.0 / Linux 0.0.0",
        "location_info": {"country_code": "NZ"},
    } | changes


def streamed(record):
    return {"log_id": record["log_id"], "data": record}


def ecs(outcome="success", category="authentication", kind="start", **changes):
    return {
        "@timestamp": STAMP,
        "event": {"category": [category], "type": [kind], "outcome": outcome},
        "user.name": "ann@example.com",
        "source": {"ip": ADDRESS, "geo": {"country_iso_code": "NZ"}},
        "user_agent": {"original": FIREFOX},
    } | changes


def keycloak(kind="LOGIN", **changes):
    return {"time": 1748865600000, "type": kind, "realmId": "shop", "userId": "u-1", "ipAddress": ADDRESS} | changes


def log_line(event, quote='"'):
    pairs = {name: value for name, value in event.items() if name != "time"}
    text = ", ".join(f"{name}={quote}{value}{quote}" for name, value in pairs.items())
    return f"2025-06-02 13:00:00,000 WARN  [org.keycloak.events] (executor-thread-1) {text}\n"


ENTRA_LOG = [entra(), entra(50126), entra(50074), entra(50140), entra(id="refresh", isInteractive=False)]
AUTH0_LOG = [auth0(), auth0("fp"), auth0("sertft"), auth0("seacft"), auth0("f", user_name="")]
OKTA_OTHERS = [okta(kind="user.authentication.sso"), okta("CHALLENGE"), okta(actor="PublicClientApp")]
WRONG_PASSWORD = keycloak("LOGIN_ERROR", error="invalid_user_credentials")
KEYCLOAK_LOG = [keycloak(), WRONG_PASSWORD, keycloak("LOGIN_ERROR", error="expired_code"), keycloak("REFRESH_TOKEN")]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("okta", [okta(), okta("FAILURE"), *OKTA_OTHERS]),
        ("entra", {"value": ENTRA_LOG}),
        ("entra", {"records": [monitored(each) for each in ENTRA_LOG]}),
        ("auth0", AUTH0_LOG),
        ("auth0", [streamed(each) for each in AUTH0_LOG]),
        ("ecs", [ecs(category="session"), ecs("failure"), ecs("unknown"), ecs(kind="end"), ecs(category="network")]),
    ],
)
def test_only_attempts_to_sign_in_become_events(name, file):
    result = parsed(file)
    assert (result.format, result.skipped) == (name, 3)
    found = events(file, fields="status account time ip country browser system")
    ann = ("ann@example.com", NOON, ADDRESS, "NZ", "Firefox", "Linux")
    assert sorted(found) == [("failure", *ann), ("success", *ann)]


def test_okta_counts_a_failed_factor_but_not_a_passed_one():
    file = [okta(result, "user.authentication.auth_via_mfa") for result in ("SUCCESS", "FAILURE")]
    assert events(file, fields="status") == [("failure",)]


def test_a_remote_logon_is_the_entered_accounts():
    assert events([ecs(destination={"user": {"name": "root"}})], fields="account") == [("root",)]


@pytest.mark.parametrize(
    "file",
    [
        KEYCLOAK_LOG,
        "".join(log_line(each) for each in KEYCLOAK_LOG),
        "2025-06-02 12:59:00,000 INFO  [io.quarkus] (main) started\n"
        + "".join(log_line(each, "") for each in KEYCLOAK_LOG),
        "".join(
            json.dumps({"timestamp": STAMP, "message": log_line(each).split(") ")[1].strip()}) + "\n"
            for each in KEYCLOAK_LOG
        ),
    ],
    ids=["admin api", "quoted log", "unquoted log", "json log"],
)
def test_each_form_of_keycloaks_events_gives_the_same_logins(file):
    found = events(file, fields="status account time ip", timezone="Europe/London")
    assert sorted(found) == [("failure", "u-1", NOON, ADDRESS), ("success", "u-1", NOON, ADDRESS)]


def test_an_unknown_keycloak_user_goes_by_the_name_that_was_tried():
    line = log_line(keycloak("LOGIN_ERROR", userId="null", error="user_not_found", username="Admin"))
    assert events(line, fields="account", timezone="UTC") == [("admin",)]


def test_a_keycloak_log_with_only_failures_is_pointed_out():
    failures = log_line(WRONG_PASSWORD) * 30
    assert "success-level" in parsed(failures, timezone="UTC").warnings[0]
    assert parsed(failures + log_line(keycloak()), timezone="UTC").warnings == ()
