import socket

import psutil

from tests.support.installation import fetch, free_port
from tests.support.waiting import eventually


def test_serve_restarts_what_dies_recovers_from_being_killed_and_stops_everything(installation):
    """One story, since each start takes seconds."""
    port = free_port()
    with installation.serve(port) as killed:
        assert fetch(port, "/health/")
        assert not fetch(port, "/health/", Host="elsewhere.example")
        assert "already serving" in installation("serve", "--port", free_port(), check=False).stderr

        before = {service: installation.pid(service) for service in ("web", "postgres", "valkey")}
        for pid in before.values():
            psutil.Process(pid).kill()
        eventually(lambda: all(installation.pid(service) not in (0, pid) for service, pid in before.items()))
        eventually(lambda: fetch(port, "/health/"))

        killed.kill()
    assert fetch(port, "/health/"), "The orphaned web server should still hold the port."

    with installation.serve(port) as stopped:
        assert fetch(port, "/health/")
        stopped.terminate()
        assert stopped.wait() == 0
    assert installation.processes() == []


def test_a_port_in_use_is_refused_in_one_line(fraudui, broker):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = fraudui("serve", "--port", port, check=False)

    assert result.returncode == 1
    assert result.stderr == f"CommandError: Port {port} is in use. Choose another with --port.\n"
