"""PostgreSQL for the tests that ask for a database; the others start nothing."""

import os
from collections.abc import Iterator
from urllib.parse import urlsplit

import psycopg
import pytest
from django.apps import AppConfig
from django.conf import settings
from django.db import connection
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from fraudui.stack import places
from fraudui.stack.embedded import embedded_services


def url_of(database: str) -> str:
    """The URL of a database on the tests' server."""
    server = os.environ.get("DATABASE_URL") or places.database_url(settings.HOME)
    return urlsplit(server)._replace(path=f"/{database}").geturl()


@receiver(post_migrate)
def empty_unmanaged_tables(app_config: AppConfig, **_: object) -> None:
    """Django's flush between tests passes over them, and ends with this signal."""
    with connection.cursor() as cursor:
        for model in app_config.get_models():
            if not model._meta.managed:
                cursor.execute(f"TRUNCATE {model._meta.db_table}")


@pytest.fixture(scope="session")
def postgres() -> Iterator[None]:
    with embedded_services():
        if settings.EMBEDDED_DATABASE:
            with psycopg.connect(url_of("postgres"), autocommit=True) as admin:
                admin.execute("ALTER SYSTEM SET fsync = off")
                admin.execute("SELECT pg_reload_conf()")
        yield


@pytest.fixture(scope="session")
def django_db_modify_db_settings(postgres: None) -> None:
    """pytest-django's hook before it creates the test database."""
    # Several runs may share an external server.
    connection.settings_dict["TEST"]["NAME"] = f"test_fraudui_{os.getpid()}"
    # The live server's threads end without closing a persistent connection, which would block the final drop.
    connection.settings_dict["CONN_MAX_AGE"] = 0


@pytest.fixture
def database_url(transactional_db: None) -> str:
    """The test database, for other processes. They see only what is committed, hence `transactional_db`."""
    return url_of(connection.settings_dict["NAME"])
