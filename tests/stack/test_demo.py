import json
import re
import signal
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import takewhile
from subprocess import PIPE

from fraudui.demo.traffic import TRAFFIC
from tests.support.command_line import CommandLine
from tests.support.installation import fetch, free_port
from tests.support.pages import sign_in


@contextmanager
def demo(installation, port):
    """Gives the process and the passwords that it printed. It must ignore the operator's own database."""
    real = {"DATABASE_URL": f"postgresql://127.0.0.1:{free_port()}/real"}
    with installation.start("demo", "--port", port, env=real, stdout=PIPE) as process:
        try:
            welcome = "".join(takewhile(lambda line: "afresh" not in line, process.stdout))
            assert f"http://127.0.0.1:{port}/" in welcome
            yield process, dict(re.findall(r"^  ([a-z]+) +(\S+)", welcome, re.MULTILINE))
        finally:
            process.terminate()


def test_the_demo_ranks_its_attacks_first_recovers_from_being_killed_and_stops_on_ctrl_c(installation, page):
    """One story, since loading takes seconds."""
    port = free_port()
    in_the_demo = {"FRAUDUI_HOME": installation.home / "demo"}

    def api(path):
        return json.loads(fetch(port, f"/api/v1/{path}", Authorization=f"Bearer {token}"))

    with demo(installation, port) as (killed, _):
        token = installation("token", "lead", env=in_the_demo).stdout.strip()
        loaded = api("status/")
        killed.kill()

    with demo(installation, port) as (process, passwords):
        assert api("status/") == loaded
        sign_in(page, f"http://127.0.0.1:{port}/", "analyst", passwords["analyst"])
        queue = api("cases/")["results"]
        incidents = installation("export", "incidents", "--format=jsonl", env=in_the_demo).stdout
        page.get_by_role("link", name=queue[0]["account"]).first.wait_for()
        page.close()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert installation.processes() == []

    today = datetime.now(UTC).date()
    planted = {
        (traffic.stream, account)
        for traffic in TRAFFIC
        for account in traffic.simulate(today).incidents["account"].to_pylist()
    }
    first = [(case["stream"], case["account"]) for case in queue if not case.get("link")][:5]
    assert len(planted.intersection(first)) >= 4
    assert {case["stream"] for case in queue if case["link"]} == {traffic.stream for traffic in TRAFFIC}
    confirmed = [row for row in map(json.loads, incidents.splitlines()) if row["label"] == "fraud"]
    assert {(row["stream"], row["account"]) for row in confirmed} <= planted
    assert {row["stream"] for row in confirmed} == {traffic.stream for traffic in TRAFFIC}
    assert all("simulated" in row["note"] for row in confirmed)


def test_the_demo_command_loads_no_engine_until_it_has_traffic_to_load():
    python = CommandLine([sys.executable, "-c"])
    command = "fraudui.demo.management.commands.demo"

    loaded = python(f"import django, sys; django.setup(); import {command}; print(*sys.modules)").stdout.split()

    assert command in loaded
    assert "numba" not in loaded
