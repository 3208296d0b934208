from datetime import timedelta

import pytest
from django.utils import timezone

from fraudui.alerts.tasks import watch
from fraudui.ingest.models import Feed, Source
from fraudui.store import log
from fraudui.store.models import Import, LogEntry, Sequencer
from tests.alerts.targets import add_target, close, deliver, opened_case, types
from tests.cases.bare import END

pytestmark = pytest.mark.django_db


def look():
    watch()
    deliver()


def received(source, rows, rejected, ago=timedelta(0)):
    Import.objects.create(
        stream="calls",
        source=Source.objects.get_or_create(name=source)[0],
        received=timezone.now() - ago,
        reading={},
        columns=[],
        rows=rows,
        rejected=rejected,
        skipped=0,
    )


def test_a_high_risk_is_announced_once_when_it_has_lasted(receiver):
    add_target("webhook", receiver.url, topics=["sustained"])
    lasting, brief = opened_case("lasting", risk=99.995), opened_case("brief", risk=99.995)
    brief.evidence.update(time=END - timedelta(minutes=14))
    opened_case("low", risk=99.95)
    opened_case("backfilled", risk=99.995, due=None)
    close(opened_case("decided", risk=99.995), "legit")
    look()
    look()
    assert [(body["type"], body["data"]["case_id"]) for body in receiver.accepted] == [("case.sustained", lasting.pk)]


def test_a_stall_is_announced_once_and_again_when_it_ends(receiver, mailbox, later):
    add_target("webhook", receiver.url)
    add_target("people", mailbox.url)
    for _ in range(3):
        # Busy, and keeping up.
        position = log.append("calls", LogEntry.Kind.RECORDS)
        Sequencer.objects.update_or_create(stream="calls", defaults={"position": position - 1})
        look()
        later(minutes=4)
    assert not receiver.requests
    later(minutes=2)
    look()
    look()
    Sequencer.objects.update(position=position)
    later(minutes=2)
    look()
    assert types(receiver) == ["scoring.stalled", "problem.resolved"]
    stalled, resolved = (message["Subject"] for message in mailbox.messages)
    assert stalled.startswith("fraudui: Records of calls have waited to be scored since 20")
    assert resolved == "fraudui: No longer a problem: scoring stalled (calls)"


def test_a_quiet_source_is_announced_until_it_sends_again(receiver):
    add_target("webhook", receiver.url, topics=["quiet"])
    source = Source.objects.create(name="pbx", quiet_hours=2)
    Feed.objects.create(source=source, format="asterisk", received=timezone.now() - timedelta(hours=3), hours=[1])
    look()
    look()
    Feed.objects.update(received=timezone.now())
    look()
    assert types(receiver) == ["source.quiet", "problem.resolved"]
    assert [(body["data"]["source"], body["data"].get("detail")) for body in receiver.accepted] == [("pbx", None)] * 2


def test_rejects_spike_only_against_the_sources_own_habit(mailbox):
    add_target("people", mailbox.url)
    for source, usual, rows, rejected in [("broken", 1, 1000, 100), ("always-dirty", 90, 1000, 100), ("few", 0, 5, 5)]:
        received(source, 1000, usual, timedelta(days=1))
        received(source, rows, rejected)
    look()
    (message,) = mailbox.messages
    assert message["Subject"] == "fraudui: 100 of 1,000 recent rows from broken were set aside"
