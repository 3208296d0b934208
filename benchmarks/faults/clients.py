"""What stands around the install: a sender and an analyst who retry, and a webhook that keeps what it is told."""

import json
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import requests

from benchmarks.faults.install import PASSWORD, USER, Install, wait_for
from benchmarks.faults.traffic import Request

VERDICTS = ("fraud", "legit", "fraud", "inconclusive")


@dataclass
class Client:
    install: Install
    sent: list[Request] = field(default_factory=list)
    verdicts: list[tuple[int, str]] = field(default_factory=list)
    """Each acknowledged one, with its case."""
    retries: int = 0
    wrong_answers: list[str] = field(default_factory=list)

    def send(self, request: Request) -> None:
        self._post(request)
        self.sent.append(request)

    def send_again(self) -> None:
        self._post(self.sent[-1])

    def wait_until_scored(self) -> None:
        wait_for("scoring", lambda: self._ask("GET", "/api/v1/status/").json()["pending"] == 0)

    def give_verdicts(self) -> None:
        cases: list[dict[str, Any]] = []
        following = "/api/v1/cases/"
        while following:
            page = self._ask("GET", following.removeprefix(self.install.url)).json()
            cases, following = cases + page["results"], page["next"]
        for case, verdict in verdicts_on(cases):
            # A retry of a verdict that was stored, but not answered, is refused with that verdict.
            answer = self._ask("POST", f"/api/v1/cases/{case['id']}/disposition/", json={"verdict": verdict})
            self.verdicts.append((case["id"], answer.json()["verdict"]))

    def add_webhook(self, address: str) -> None:
        with _session() as browser:

            def submit(path: str, **fields: object) -> str:
                browser.get(self.install.url + path).raise_for_status()
                fields["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
                return browser.post(self.install.url + path, fields).text

            submit("/sign-in/", username=USER, password=PASSWORD)
            target = {"name": "benchmark", "address": address, "sustained_risk": 100, "sustained_minutes": 0}
            submit("/alerts/add/webhook/", topics=["opened", "verdict"], **target)
        if not self.install.query("SELECT 1 FROM alerts_target"):
            raise RuntimeError("The webhook was not added.")

    def _post(self, request: Request) -> None:
        answer = self._ask("POST", f"/api/v1/events/{request.stream}/", data=request.body, params={"region": "US"})
        if answer.json()["accepted"] != len(request.records):
            self.wrong_answers.append(f"{len(request.records)} records were answered with {answer.text}")

    def _ask(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"Authorization": f"Bearer {self.install.token}"}

        def attempt() -> list[requests.Response] | None:
            with suppress(requests.RequestException), _session() as session:
                answer = session.request(method, self.install.url + path, headers=headers, timeout=60, **options)
                if answer.ok or answer.status_code == 409:
                    return [answer]
                if answer.status_code not in (429, 503) or "Retry-After" not in answer.headers:
                    self.wrong_answers.append(f"{method} {path} was answered with {answer.status_code}")
            self.retries += 1
            return None

        return wait_for(f"an answer to {method} {path}", attempt, pause=0.3)[0]


def verdicts_on(cases: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], str]]:
    """On every other one, by a rule that looks at nothing but its name."""
    # Campaigns come last, since a verdict on one closes its members' cases too.
    for case in sorted(cases, key=lambda case: (case["link"], case["stream"], case["account_key"]))[::2]:
        yield case, VERDICTS[zlib.crc32(str(case["account_key"]).encode()) % len(VERDICTS)]


def _session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    return session


@dataclass
class Webhook:
    address: str = ""
    bodies: defaultdict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    """By the alert's id, for each time that it came."""
    hangs_up_next: bool = False


@contextmanager
def listening() -> Iterator[Webhook]:
    webhook = Webhook()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            with suppress(ValueError, OSError):  # its sender was killed
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)))
                (earlier := webhook.bodies[self.headers["webhook-id"]]).append(body)
                if webhook.hangs_up_next and len(earlier) == 1:
                    webhook.hangs_up_next = False
                else:
                    self.send_response(204)
                    self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        webhook.address = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield webhook
        finally:
            server.shutdown()
