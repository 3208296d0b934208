"""Work that always fails is set aside, alone, and can be tried again."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from fraudui.alerts.models import Delivery, Target, Topic
from fraudui.alerts.problems import announce_problems
from fraudui.alerts.wording import message
from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.operations.erasure.actions import erase_account
from fraudui.pipeline import labelling, replay
from fraudui.pipeline.sequence import sequence_step
from fraudui.store.models import Event, LogEntry, ShardBatch
from fraudui.users.actions import add_user
from scoring.streams import STREAMS
from tests.cases.pages import Page
from tests.cases.traffic import VICTIM
from tests.operations.contents import tables_holding
from tests.pipeline.bugs import failed, refusing, stored_ids
from tests.pipeline.feeding import account_key, as_csv, feed, import_file, open_accounts, post, profiles, settle, status
from tests.pipeline.weeks import ATTACK, HONEST, honest_call, time_of
from tests.users.cast import signed_in

FEW = HONEST[:40]
ACCOUNTS = {row["account"] for row in HONEST}


def test_faulty_records_are_set_aside_alone_and_shown_until_they_are_tried_again():
    target = Target.objects.create(name="on call", kind=Target.Kind.PEOPLE, topics=[Topic.STALLED])
    faulty = FEW[13]["id"], FEW[17]["id"]
    with refusing("store_event", f"id IN {faulty}"):
        for start in range(0, 40, 10):
            post(FEW[start : start + 10])
        settle()
        assert stored_ids() == {row["id"] for row in FEW} - set(faulty)
        assert status()["pending"] == 0
        with pytest.raises(CommandError, match=r"failed on 2 records.*CheckViolation in fraudui\.store\.bulk"):
            call_command("retry")

    with pytest.raises(CommandError, match="set aside"):
        call_command("doctor")
    announce_problems()
    assert "calls failed on 2 records" in message(target, [Delivery.objects.get()], str)[0]
    lead = signed_in("lead")
    assert "failed on 2 records" in Page(lead.get("/system/status/")).text

    lead.post("/system/status/retry/", {"stream": "calls"})
    settle()
    announce_problems()
    assert (failed(), status()["events"], len(stored_ids())) == ([], 40, 40)
    assert Delivery.objects.latest("pk").type == "problem.resolved"


def test_an_account_that_cannot_be_scored_holds_up_no_other_and_gets_its_case_later(tmp_path):
    (path := tmp_path / "calls.csv").write_text(as_csv(HONEST + ATTACK))
    with (
        refusing("cases_case", f"account = '{VICTIM}'"),
        pytest.raises(CommandError, match=r"1 account.*fraudui retry"),
    ):
        import_file(path)
    assert (status()["pending"], open_accounts()) == (0, [])
    assert set(profiles()) >= {account_key(account) for account in ACCOUNTS - {VICTIM}}

    call_command("retry")
    assert (failed(), open_accounts()) == ([], [VICTIM])


def test_a_failing_replay_or_label_is_set_aside_and_takes_effect_when_tried_again(monkeypatch):
    feed(HONEST + ATTACK)
    before = profiles()[account_key(VICTIM)]
    with monkeypatch.context() as patch:
        patch.setattr(labelling, "teach", None)
        patch.setattr(replay, "look_up", None)
        decide(Case.objects.get().pk, add_user("ann", "analyst", None), "fraud")
        feed([honest_call(time_of(ATTACK[0]) - timedelta(days=12))])
    assert (failed(), status()["pending"]) == ([("label", 1), ("scoring", 1)], 0)

    call_command("retry")
    assert failed() == []
    assert profiles()[account_key(VICTIM)] != before


def test_batches_that_cannot_be_read_are_set_aside_too():
    post(FEW[:20])
    sequence_step(STREAMS["calls"])
    ShardBatch.objects.update(payload=b"damaged")
    LogEntry.objects.filter(position=post(FEW[20:30]).first_position).update(payload=b"damaged")
    settle()
    assert (profiles(), status()["pending"]) == ({}, 0)

    with pytest.raises(CommandError, match="failed on 10 records, now"):
        call_command("retry")
    assert set(profiles()) == {account_key(row["account"]) for row in FEW[:20]}


def test_erasure_reaches_records_that_were_set_aside(database_url):
    with refusing("store_event", "account = 'forget-me'"):
        feed([*FEW[:3], FEW[3] | {"account": "forget-me"}])
    assert "store_failedwork" in tables_holding(database_url, "forget-me")
    erase_account("calls", Event.objects.values_list("namespace", flat=True)[0], "forget-me")
    assert tables_holding(database_url, "forget-me") == set()
