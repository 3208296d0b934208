from subprocess import PIPE

from fraudui.stack import wake as waking
from fraudui.stack.embedded import VALKEY, ensure_running


def test_a_worker_takes_tasks_again_once_its_broker_is_back_and_still_stops_when_asked(fraudui, broker, monkeypatch):
    monkeypatch.setattr(waking, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(waking, "_paused_until", 0)

    with fraudui.start("worker", "--processes", 1, env={"BROKER_URL": broker}, stderr=PIPE) as worker:

        def logs(words):
            return any(words in line for line in worker.stderr)

        try:
            waking.wake("pipeline.sequence", "no such stream")
            assert logs("Task pipeline.sequence failed")
            VALKEY.kill()
            assert logs("connection loss")
            ensure_running(broker=True)
            waking.wake("pipeline.score", "no such stream", 0)
            assert logs("Task pipeline.score failed")
        finally:
            worker.terminate()
        worker.communicate()

    assert worker.returncode == 0
