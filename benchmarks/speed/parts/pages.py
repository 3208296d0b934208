"""Twenty analysts work the queue over HTTP, at a tenth of the data and at all of it."""

import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count, islice
from urllib.parse import quote

from django.conf import settings
from django.test import Client as Browser

from benchmarks.speed.bench import Bench
from benchmarks.speed.client import Client
from benchmarks.speed.installation import Installation, user_named
from benchmarks.speed.processes import seconds
from benchmarks.speed.table import Row, percentile
from fraudui.reports.catalogue import REPORTS
from fraudui.users.actions import issue_token

ANALYSTS, SECONDS, PAUSE = 20, 50, 1.3
"""The pause between an analyst's requests is a mean. It comes to a verdict about every 25 seconds."""
WARMING_VERDICTS = 6
MOST_MS, MOST_RATIO = 200, 1.5
VIEWS = ("", "sort=stake", "sort=newest", "sort=due", "state=closed&sort=decided", "owner=none&stream=calls")
PARTS = ("timeline", "week", "destinations", "events")

Step = tuple[str, str]
"""The kind of request, and its address."""
Subject = tuple[int, str, int]
"""A case's id, account and account key."""


def rows(bench: Bench) -> Iterator[Row]:
    length = bench.sized(SECONDS, 15)
    tenth, full = _shift(bench.tenth(), length), _shift(bench.large(), length)
    bench.note("Pages are timed once the web server and the workers have each done some work since their start.")
    for name, installation in ("a tenth", bench.tenth()), ("in full", bench.large()):
        accounts = installation.value("SELECT count(*) FROM store_profile")
        bench.note(
            f"Pages, {name}: {installation.events():,} events, {accounts:,} accounts, {installation.cases():,} cases."
        )
    for kind in sorted(full.keys() & tenth.keys()):
        taken, before = percentile(full[kind], 0.95), percentile(tenth[kind], 0.95)
        figure = f"p95 {taken:.0f} ms, median {percentile(full[kind], 0.5):.0f} ms of {len(full[kind])}"
        target, met = f"{MOST_MS} ms, {MOST_RATIO}x", taken < MOST_MS and taken <= MOST_RATIO * before
        yield Row(f"{kind}, {ANALYSTS} analysts", figure, f"a tenth: p95 {before:.0f} ms", taken / before, target, met)


def steps(subject: Subject, turn: int) -> list[Step]:
    """Every analyst also looks at reports, and calls the API, far more than a real one would."""
    case, account, key = subject
    view, report = VIEWS[turn % len(VIEWS)], list(REPORTS)[turn % len(REPORTS)]
    sought = quote(account if turn % 2 else f"+1{200 + turn % 700}")
    return [
        ("Queue", f"/?{view}"),
        ("Case", f"/cases/{case}/"),
        *(("Case's charts and events", f"/cases/{case}/{part}/") for part in PARTS),
        ("Graph", f"/cases/{case}/graph/"),
        ("Search", f"/?state=all&q={sought}"),
        ("Search", f"/accounts/?q={sought}"),
        ("Account", f"/accounts/{key}/"),
        ("Reports", f"/reports/{report}/"),
        ("API: queue and search", f"/api/v1/cases/?{view}"),
        ("API: queue and search", f"/api/v1/cases/?state=all&q={sought}"),
        *(("API: case", f"/api/v1/cases/{case}/{part}") for part in ("", "timeline/", "contacts/", "events/")),
        ("API: reports", f"/api/v1/reports/{report}/"),
    ]


def _shift(installation: Installation, length: float) -> dict[str, list[float]]:
    """Milliseconds, by the kind of request."""
    subjects = installation.sql(
        "SELECT id, account, account_key FROM cases_case WHERE state = 'open' AND link = '' ORDER BY md5(id::text)"
    )
    taken: dict[str, list[float]] = defaultdict(list)
    with installation.serving() as server, ThreadPoolExecutor(ANALYSTS) as desks:
        analysts = [_signed_in(installation, server, f"analyst-{number}") for number in range(ANALYSTS)]
        warm_up = [address for turn in range(len(REPORTS)) for _, address in steps(subjects[-1], turn)]
        list(desks.map(analysts[0].request, warm_up))
        _warm_workers(installation, analysts[0], subjects[-1][0])
        until = time.monotonic() + length

        def work(number: int) -> None:
            chance = random.Random(number)
            # Each begins at another point of a case.
            for kind, address, body in islice(_requests(subjects, number), number, None):
                time.sleep(max(min(chance.expovariate(1 / PAUSE), until - time.monotonic()), 0))
                if time.monotonic() >= until:
                    return
                taken[kind].append(1000 * seconds(partial(analysts[number].request, address, body)))

        list(desks.map(work, range(ANALYSTS)))
    return taken


def _warm_workers(installation: Installation, analyst: Client, case: int) -> None:
    """After a start, each worker's first task loads the kernels and the crowd, which takes a core for seconds."""
    for _ in range(WARMING_VERDICTS):
        verdict = json.dumps({"action": "fraud", "cases": [case]}).encode()
        change = json.loads(analyst.request("/api/v1/changes/", verdict))["change"]
        analyst.request(f"/api/v1/changes/{change}/undo/", b"")
        installation.wait_until_scored()


def _requests(subjects: list[Subject], analyst: int) -> Iterator[tuple[str, str, bytes | None]]:
    for turn in count():
        place = analyst + turn * ANALYSTS
        subject = subjects[place % len(subjects)]
        yield from ((kind, address, None) for kind, address in steps(subject, analyst + turn))
        if place < len(subjects) // 2:
            verdict = json.dumps({"verdict": "fraud" if place % 2 else "legit", "note": "Simulated"}).encode()
            yield "Verdict", f"/api/v1/cases/{subject[0]}/disposition/", verdict


def _signed_in(installation: Installation, server: Client, name: str) -> Client:
    """Pages take the session, and the API the token."""
    with installation.in_process():
        browser, user, cookie = Browser(), user_named(name), settings.SESSION_COOKIE_NAME
        browser.force_login(user)
        token = issue_token(user, "benchmark")
    return replace(
        server, headers={"Cookie": f"{cookie}={browser.cookies[cookie].value}", "Authorization": f"Bearer {token}"}
    )
