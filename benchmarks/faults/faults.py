"""The faults. Each returns once it has struck; `serve` is left to bring back what died."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import psutil
import redis
from celery import Celery
from kombu.exceptions import OperationalError

from benchmarks.faults.clients import Client, Webhook
from benchmarks.faults.install import Install, wait_for
from fraudui.stack import places

SHARDS = 8
WORKING = """
    SELECT DISTINCT pid, state_change FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE locktype = 'advisory' AND granted"""
IN_MID_BATCH = f"{WORKING} AND backend_xid IS NOT NULL AND state = 'idle in transaction'"


@dataclass(frozen=True)
class Scene:
    install: Install
    client: Client
    webhook: Webhook


def kill_worker_processes(scene: Scene) -> None:
    _kill(_stopped_in_mid_batch(scene)[0])


def kill_worker(scene: Scene) -> None:
    """With its processes, as when its host fails."""
    _stopped_in_mid_batch(scene)
    _kill_role(scene, "worker")


def freeze_worker(scene: Scene) -> None:
    """Until its database session has been ended. It then wakes, still believing that it holds its batch."""
    frozen, sessions = _stopped_in_mid_batch(scene)
    try:
        wait_for("the end of a frozen session", lambda: not sessions & set(scene.install.query(IN_MID_BATCH)))
    finally:
        _signal(frozen, psutil.Process.resume)


def kill_web_server(scene: Scene) -> None:
    scene.client.send_again()  # so that it is up
    _kill_role(scene, "web")


def kill_scheduler(scene: Scene) -> None:
    _kill_role(scene, "scheduler")


def crash_postgres(scene: Scene) -> None:
    scene.install.query("SELECT 1")
    _kill_role(scene, "postgres")


def kill_broker(scene: Scene) -> None:
    _kill_role(scene, "valkey")


def flush_broker(scene: Scene) -> None:
    home = places.socket_home(scene.install.home)
    with redis.Redis(unix_socket_path=str(home / places.VALKEY_SOCKET)) as broker:
        _once_broker_answers(broker.flushall)


def deliver_tasks_twice(scene: Scene) -> None:
    """Whichever of these the install has sent for itself now comes again, and the rest come for nothing."""
    stream = scene.client.sent[-1].stream
    tasks = [("pipeline.sequence", [stream]), *(("pipeline.score", [stream, shard]) for shard in range(SHARDS))]
    tasks += [("alerts.deliver", [1]), ("pipeline.sweep", []), ("alerts.sweep", [])]
    with Celery(broker=places.broker_url(scene.install.home), set_as_current=False) as app:
        _once_broker_answers(lambda: [app.send_task(*task, queue="default") for task in tasks for _ in range(2)])


def lose_answer_to_alert(scene: Scene) -> None:
    scene.webhook.hangs_up_next = True


FAULTS: tuple[Callable[[Scene], None], ...] = (
    kill_worker_processes,
    kill_worker,
    freeze_worker,
    kill_web_server,
    kill_scheduler,
    crash_postgres,
    kill_broker,
    flush_broker,
    deliver_tasks_twice,
    lose_answer_to_alert,
)


def _stopped_in_mid_batch(scene: Scene) -> tuple[list[psutil.Process], set[tuple[object, ...]]]:
    """Stops the worker's processes at a moment when one holds a lock and has written. Gives such sessions too."""
    tries = count()

    def attempt() -> tuple[list[psutil.Process], set[tuple[object, ...]]] | None:
        sessions = scene.install.query(WORKING)
        if not sessions and next(tries) % 10 == 9:
            scene.client.send_again()  # in case the worker has run dry
        with suppress(psutil.NoSuchProcess):
            processes = _forks_of(scene.install.process("worker")) if sessions else []
            _signal(processes, psutil.Process.suspend)
            try:
                if processes and (held := set(scene.install.query(IN_MID_BATCH))):
                    processes, stopped = [], processes
                    return stopped, held
            finally:
                _signal(processes, psutil.Process.resume)
        return None

    return wait_for("a worker in mid-batch", attempt, pause=0.04)


def _forks_of(process: psutil.Process) -> list[psutil.Process]:
    """Not all of its children: whichever process first finds a server down becomes the parent of the next."""
    return [child for child in process.children() if child.name() == process.name()]


def _kill_role(scene: Scene, role: str) -> None:
    process = scene.install.process(role)
    _kill([process, *process.children(recursive=True)])


def _kill(processes: list[psutil.Process]) -> None:
    _signal(processes, psutil.Process.kill)


def _signal(processes: list[psutil.Process], send: Callable[[psutil.Process], None]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            send(process)


def _once_broker_answers(deed: Callable[[], object]) -> None:
    def attempt() -> object:
        with suppress(redis.RedisError, OperationalError):
            return deed()
        return None

    wait_for("the broker", attempt)
