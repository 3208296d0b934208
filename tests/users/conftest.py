from datetime import datetime, timedelta

import pytest
from django.utils import timezone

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
