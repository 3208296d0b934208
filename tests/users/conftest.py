from datetime import datetime, timedelta
from urllib.parse import urlsplit

import pytest
import requests
from django.utils import timezone
from oidc_provider_mock import run_server_in_thread

from fraudui.users.actions import add_user
from tests.users.signing_in import PASSWORD


@pytest.fixture(autouse=True)
def quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]


@pytest.fixture
def someone(db):
    return add_user("someone", "analyst", PASSWORD)


@pytest.fixture
def wait(monkeypatch):
    """`wait(minutes=5)` moves Django's clock on."""

    class Clock(datetime):
        ahead = timedelta()

        @classmethod
        def now(cls, tz):
            return datetime.now(tz) + cls.ahead

    monkeypatch.setattr(timezone, "datetime", Clock)

    def wait(**span):
        Clock.ahead += timedelta(**span)

    return wait


@pytest.fixture(scope="module")
def provider():
    with run_server_in_thread(require_nonce=True) as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def vouch(provider, settings, monkeypatch):
    """Has the provider sign someone in, and gives the address to which it sends their browser back."""
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    monkeypatch.setenv("no_proxy", "localhost")
    settings.OIDC_ISSUER, settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = provider, "fraudui", "secret"
    settings.OIDC_GROUPS = {"admin": ["IT"], "lead": ["Fraud leads"], "analyst": ["Fraud desk"]}

    def vouch(client, subject="s1", onward="/me/", **claims):
        claims = {"preferred_username": "someone", "groups": ["Fraud desk"]} | claims
        requests.put(f"{provider}/users/{subject}", json=claims).raise_for_status()
        there = client.get("/sign-in/sso/", {"next": onward}).url
        back = requests.post(there, {"sub": subject}, allow_redirects=False).headers["Location"]
        return urlsplit(back)._replace(scheme="", netloc="").geturl()

    return vouch
