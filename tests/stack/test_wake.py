import json

import pytest
from redis import Redis

from fraudui.stack import wake as waking
from fraudui.stack.embedded import VALKEY, ensure_running
from fraudui.stack.wake import wake


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(waking, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(waking, "_paused_until", 0)


def waiting(broker, queue):
    with Redis.from_url(broker.replace("redis+socket", "unix")) as client:
        return [json.loads(message)["headers"]["task"] for message in client.lrange(queue, 0, -1)]


def test_a_task_waits_on_the_queue_it_was_sent_to(broker):
    wake("quick.task", "calls")
    wake("long.task", queue="slow")

    assert waiting(broker, "default") == ["quick.task"]
    assert waiting(broker, "slow") == ["long.task"]


def test_waking_is_silent_while_the_broker_is_down_and_works_when_it_is_back(broker, capfd, caplog):
    wake("before")
    VALKEY.kill()
    capfd.readouterr()

    wake("lost")
    ensure_running(broker=True)
    wake("after")

    assert waiting(broker, "default") == ["after"]
    assert capfd.readouterr().err == caplog.text == ""
