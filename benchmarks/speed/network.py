"""Hosts on one machine, as Linux namespaces. Their network has no link to the machine's own. Needs root."""

import ctypes
import shutil
import signal
import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from psycopg import pq

from benchmarks.speed.installation import Installation
from benchmarks.speed.processes import running, wait_until
from fraudui.stack import binaries, places, postgres
from fraudui.stack.unprivileged import handed_over

CLONE_NEWNET = 0x40000000
SUBNET, HUB = "10.77.0", "10.77.0.1"


@dataclass(frozen=True)
class Host:
    address: str
    within: list[str]
    """Runs the command that follows it on the host."""


def is_possible() -> bool:
    probe = ["unshare", "--net", "--mount", "sh", "-c", "ip link add hub type bridge && ip link add type veth"]
    tools = all(shutil.which(tool) for tool in ("ip", "unshare", "nsenter"))
    return tools and subprocess.run(probe, capture_output=True).returncode == 0


@contextmanager
def private_network() -> Iterator[None]:
    """Moves this thread, and whatever it starts, to the hub of a new network."""
    libc = ctypes.CDLL(None, use_errno=True)
    with Path("/proc/thread-self/ns/net").open() as before:
        if libc.unshare(CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), "Cannot make a network namespace")
        try:
            _ip([], "link add hub type bridge", f"address add {HUB}/24 dev hub", "link set hub up", "link set lo up")
            yield
        finally:
            libc.setns(before.fileno(), CLONE_NEWNET)


@contextmanager
def host(number: int, hidden: Path) -> Iterator[Host]:
    """It sees an empty directory of its own in place of `hidden`. Only the program and its kernels are shared."""
    script = 'mount -t tmpfs none "$0" && echo && exec sleep infinity'
    with running(["unshare", "--net", "--mount", "sh", "-c", script, str(hidden)], stdout=subprocess.PIPE) as holder:
        if not (holder.stdout and holder.stdout.readline()):
            raise OSError("Cannot make a host's namespaces.")
        within = ["nsenter", f"--target={holder.pid}", "--net", "--mount", "env", f"TMPDIR={hidden}"]
        cable, address = f"to{holder.pid}", f"{SUBNET}.{number + 1}"
        _ip([], f"link add {cable} type veth peer name eth0 netns {holder.pid}", f"link set {cable} master hub up")
        _ip(within, f"address add {address}/24 dev eth0", "link set eth0 up", "link set lo up")
        yield Host(address, within)


@contextmanager
def servers(directory: Path) -> Iterator[Installation]:
    """PostgreSQL and Valkey on the hub, by TCP alone. They need no password, since nothing else can reach them."""
    data, programs = directory / "hub-postgres", binaries.postgres(None)
    shutil.rmtree(data, ignore_errors=True)
    url = f"postgresql://fraudui@{HUB}:5432/postgres"
    with ExitStack() as stack:
        path, as_owner = stack.enter_context(handed_over(places.make_private(data)))
        log = stack.enter_context((directory / "hub.log").open("a"))
        options = {"cwd": "/", "env": postgres.ENVIRONMENT, "stdout": log, "stderr": log, **as_owner}
        create = ["-D", path, "-U", "fraudui", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([str(programs / "initdb"), *create], check=True, **options)
        with (data / "pg_hba.conf").open("a") as access, (data / "postgresql.conf").open("a") as configuration:
            access.write(f"host all all {SUBNET}.0/24 trust\n")
            configuration.write(postgres.TUNING.format(shared_buffers=1024))
        database = [str(programs / "postgres"), "-D", path, "-h", HUB, "-p", "5432", "-k", ""]
        stack.enter_context(running(database, signal.SIGINT, **options))
        broker = [str(binaries.valkey()), "--bind", HUB, "--port", "6379", "--protected-mode", "no", "--save", ""]
        stack.enter_context(running(broker, cwd=directory, stdout=log, stderr=log))
        wait_until(lambda: pq.PGconn.ping(url.encode()) == pq.Ping.OK and _is_open(6379), "the hub's servers")
        yield Installation(url, f"redis://{HUB}:6379/0", directory)


def _is_open(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((HUB, port)) == 0


def _ip(within: list[str], *commands: str) -> None:
    subprocess.run([*within, "ip", "-batch", "-"], input="\n".join(commands).encode(), check=True)
