"""The real web server, as a TLS proxy would reach it, and what it writes to its log."""

import re
import socket
from itertools import takewhile
from subprocess import PIPE

import pytest
import requests
from django.core.management import CommandError, call_command
from django.db import connection

from fraudui.stack.wake import wake
from fraudui.users.actions import add_user, issue_token
from tests.support.command_line import CommandLine
from tests.support.installation import fetch, free_port
from tests.support.waiting import eventually
from tests.users.signing_in import PASSWORD, audited

PUBLIC = "https://fraud.example.org"
FROM_THE_PROXY = {"Host": "fraud.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "198.51.100.9"}
CUSTOMER = "zoe-of-account-4471"


class Server:
    def __init__(self, process, port):
        self.process, self.port = process, port

    def ask(self, method, path, headers=FROM_THE_PROXY, **options):
        with requests.Session() as session:
            session.trust_env = False
            url = f"http://127.0.0.1:{self.port}{path}"
            return session.request(method, url, headers=headers, allow_redirects=False, **options)

    def log(self):
        self.process.terminate()
        return self.process.communicate()[1]


@pytest.fixture
def server(fraudui):
    port, environment = free_port(), {"FRAUDUI_URL": PUBLIC, "FRAUDUI_TRUSTED_PROXIES": "127.0.0.1"}
    with fraudui.start("web", "--port", port, "--processes", 1, env=environment, stderr=PIPE) as process:
        try:
            eventually(lambda: fetch(port, "/health/"))
            yield Server(process, port)
        finally:
            process.terminate()


def test_djangos_deployment_check_is_clean_behind_tls_and_only_there():
    check = ("check", "--deploy", "--fail-level=WARNING")
    assert "no issues" in CommandLine(FRAUDUI_URL=PUBLIC)(*check).stdout
    with pytest.raises(CommandError, match=r"security\.W008"):
        call_command(*check)


def test_the_server_behind_a_proxy(server):
    """One server for both, since it is slow to start."""
    check_signing_in(server)
    check_that_the_log_says_what_failed_and_where_but_quotes_nobody(server)


def check_signing_in(server):
    add_user("someone", "analyst", PASSWORD)
    assert server.ask("GET", "/sign-in/", headers={}).headers["Location"] == f"{PUBLIC}/sign-in/"
    assert server.ask("POST", "/api/v1/events/calls/", headers={}).status_code == 401, "never a redirect"

    page = server.ask("GET", "/sign-in/")
    assert page.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    form = {"username": "someone", "password": PASSWORD}
    form["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', page.text)[1]
    answer = server.ask("POST", "/sign-in/", FROM_THE_PROXY | {"Origin": PUBLIC}, data=form, cookies=dict(page.cookies))
    assert {"sessionid", "csrftoken"} <= {cookie.name for cookie in answer.cookies}
    assert all(cookie.secure for cookie in answer.cookies)
    assert audited("session.began")[0].details["address"] == "198.51.100.9"


def check_that_the_log_says_what_failed_and_where_but_quotes_nobody(server):
    token = issue_token(add_user("switch", "ingest"))
    headers = FROM_THE_PROXY | {"Authorization": f"Bearer {token}"}
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE store_import ADD CONSTRAINT broken CHECK (rows < 0)")
    try:
        body = f"account,time\n{CUSTOMER},2025-03-03T09:00:00Z\n"
        assert server.ask("POST", f"/api/v1/events/calls/?namespace={CUSTOMER}", headers, data=body).status_code == 500
    finally:
        with connection.cursor() as cursor:
            cursor.execute("ALTER TABLE store_import DROP CONSTRAINT broken")
    server.ask("GET", f"/accounts/{CUSTOMER}/")
    server.ask("GET", "/", headers={"Host": CUSTOMER})
    server.ask("POST", "/sign-in/", data={"username": CUSTOMER, "password": PASSWORD})
    with socket.create_connection(("127.0.0.1", server.port)) as raw:
        raw.sendall(f"GET / HTTP/1.1\r\nAuthorization Bearer {token}\r\n\r\n".encode())
        assert b"400" in raw.recv(100)

    log = server.log()
    for said in "500 for POST /api/v1/events/<str:stream>/", "store_import broken", "accept.py", "Invalid request":
        assert said in log
    assert [secret for secret in (CUSTOMER, token, PASSWORD) if secret in log] == []


def test_a_workers_log_quotes_nobody_either(fraudui, broker):
    with fraudui.start("worker", "--processes", 1, env={"BROKER_URL": broker}, stderr=PIPE) as worker:
        try:
            wake("pipeline.sequence", CUSTOMER)
            log = "".join(takewhile(lambda line: line != "KeyError\n", worker.stderr))
        finally:
            worker.terminate()
        log += worker.communicate()[1]
    assert "Task pipeline.sequence failed" in log
    assert CUSTOMER not in log
