"""What needs more than one account: campaigns, reputations and lists."""

from datetime import timedelta
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest
from django.utils import timezone

from fraudui.cases.models import Case
from fraudui.labels.actions import record_label, retract_label
from fraudui.labels.models import Label
from fraudui.lists.actions import add_entries, remove_entries
from fraudui.lists.models import Entry
from fraudui.pipeline import crowd, run_up
from fraudui.pipeline.history import sample_of
from fraudui.store.models import CrowdPart, Peak
from scoring.configuration import Configuration
from scoring.engine import detect
from scoring.streams import STREAMS
from tests.pipeline.feeding import account_key, feed, open_accounts, peaks, settle, start_again
from tests.scoring.engine.campaigns import one_ring_wave, stuffing
from tests.scoring.engine.traffic import DAYS, at, call, local_number, users
from tests.users.cast import with_token


def in_order(rows):
    return sorted(rows, key=lambda row: row["time"] + timedelta(seconds=row.get("duration", 0)))


def test_a_one_ring_wave_is_one_case_on_its_range_with_everyone_rung_and_who_called_back():
    wave, called_back = one_ring_wave(400)
    feed(wave)

    (case,) = Case.objects.all()
    assert (case.link, case.account, case.accounts_touched) == ("range", "+22236123*", 400)
    assert set(case.touches.filter(hit=True).values_list("account", flat=True)) == called_back
    assert case.stake == pytest.approx(3 * len(called_back))
    assert case.risk > 99.9
    assert "briefly" in case.reason


@pytest.mark.parametrize("most_searched, is_found", [(1_000, True), (10, False)])
def test_the_busier_the_stream_the_less_far_back_a_campaigns_run_up_goes(monkeypatch, most_searched, is_found):
    monkeypatch.setattr(run_up, "MOST_SEARCHED", most_searched)
    rings = [call(f"line {nth}", at(1, 12 + nth / 3600), "+22236123450", 0, direction="in") for nth in range(40)]

    feed([call("early", at(1, 11.5), "+22236123450", 0, direction="in"), *rings])

    touched = set(Case.objects.get().touches.values_list("account", flat=True))
    assert touched == {ring["account"] for ring in rings} | ({"early"} if is_found else set())


def test_a_confirmed_campaign_reopens_for_a_new_victim_and_not_for_more_ringing():
    feed(one_ring_wave(100)[0])
    case = Case.objects.get()
    assert with_token("analyst").post(f"/api/v1/cases/{case.pk}/disposition/", {"verdict": "fraud"}).status_code < 300

    feed([call("late", at(DAYS, 9), "+22236123450", 0, direction="in")])
    assert open_accounts() == []
    feed([call("late", at(DAYS, 10), "+22236123450", 90, 2)])
    assert list(Case.objects.values_list("pk", "state")) == [(case.pk, "open")]


def test_stuffing_is_one_campaign_case_and_a_case_for_each_account_entered():
    attempts, entered = stuffing(1500)
    feed(users(120) + attempts, "logins")

    assert Case.objects.exclude(link="").count() == 1
    assert set(Case.objects.filter(link="").values_list("account", flat=True)) == entered


def links_score(account):
    return Peak.objects.get(account_key=account_key(account)).links


def test_a_label_gives_the_frauds_range_a_reputation_until_it_is_taken_back():
    feed(
        [call("victim", at(0), local_number(1)), *(call("victim", at(1, nth), f"+3361234500{nth}") for nth in range(4))]
    )
    feed([call("victim", at(1, 2), local_number(1)), call("before", at(2), "+33612345099")])
    period = {"start": at(1), "end": at(1, 5), "known_at": timezone.now()}
    label = Label(stream="calls", account="victim", account_key=account_key("victim"), label="fraud", **period)
    record_label(label)
    feed([call("after", at(3), "+33612345098"), call("friend", at(3), local_number(1))])
    retract_label(label)
    feed([call("later", at(4), "+33612345097")])

    assert links_score("after") > 3
    assert links_score("before") == links_score("friend") == links_score("later") == 0


def test_studies_give_a_verdict_on_old_events_to_the_same_records_as_live_scoring_did():
    feed([call("victim", at(1, nth), f"+3361234500{nth}") for nth in range(4)])
    feed([call("before", at(2), "+33612345099")])
    period = {"start": at(1), "end": at(1, 5), "known_at": timezone.now()}
    record_label(Label(stream="calls", account="victim", account_key=account_key("victim"), label="fraud", **period))
    feed([call("after", at(3), "+33612345098")])

    ((_, inputs),) = sample_of(STREAMS["calls"], at(0), at(4)).history.batches()
    scores = detect(inputs, Configuration()).scores["links"]
    studied = dict(zip(inputs.deltas["account"].to_pylist(), scores, strict=True))
    assert studied["before"] == links_score("before") == 0
    assert studied["after"] == pytest.approx(links_score("after"))
    assert studied["after"] > 3


def test_a_list_acts_from_its_place_in_the_log_until_its_removal():
    def call_from(account):
        feed([call(account, at(0), "+33612345678", 20)])

    call_from("before")
    add_entries("calls", "block", "number", ["+33612345*"], None)
    call_from("during")
    remove_entries("calls", Entry.objects.all(), None)
    call_from("after")

    assert open_accounts() == ["during"]
    assert Case.objects.get().reason == "Matches +33612345* on the high-risk list"


def test_a_worker_that_joins_reads_the_same_links_from_the_snapshot_and_its_journal(monkeypatch):
    wave = in_order(one_ring_wave(120)[0])
    feed(wave)
    undisturbed = peaks()

    start_again()
    monkeypatch.setattr(crowd, "MOST_PARTS", 2)
    for first in range(0, len(wave), 16):
        monkeypatch.setattr(crowd, "_copies", {})
        feed(wave[first : first + 16])
    settle()

    assert CrowdPart.objects.filter(is_snapshot=True).count() == 1
    assert peaks() == undisturbed


def test_workers_that_take_turns_pass_a_snapshot_without_loading_it_and_one_that_fell_behind_loads_it(monkeypatch):
    wave = in_order(one_ring_wave(120)[0])
    feed(wave)
    undisturbed = peaks()

    start_again()
    monkeypatch.setattr(crowd, "MOST_PARTS", 7)
    monkeypatch.setattr(crowd.Crowd, "from_bytes", load := Mock(wraps=crowd.Crowd.from_bytes))
    workers = {name: {} for name in "abc"}
    for turn, rows in zip("cabababababc", np.array_split(wave, 12), strict=True):
        monkeypatch.setattr(crowd, "_copies", workers[turn])
        feed(list(rows))

    assert load.call_count == 1
    assert peaks() == undisturbed


@pytest.mark.parametrize("calls_in_the_fraud", [1, 5])
def test_a_confirmed_fraud_taints_neither_the_victims_address_nor_what_it_began_to_use_meanwhile(calls_in_the_fraud):
    feed_at_home = partial(feed, region="US")
    feed_at_home([call("victim", at(0), local_number(1), ip="192.0.2.1")])
    fraud = [call("victim", at(1, nth), "+22236123450", ip="192.0.2.1") for nth in range(calls_in_the_fraud)]
    honest = [call("victim", at(1, nth, 30), local_number(2), ip="192.0.2.2") for nth in range(calls_in_the_fraud - 1)]
    feed_at_home(fraud + honest)
    period = {"start": at(1), "end": at(1, 5), "known_at": timezone.now()}
    record_label(Label(stream="calls", account="victim", account_key=account_key("victim"), label="fraud", **period))

    feed_at_home([call("victim", at(3, nth), local_number(nth), ip=f"192.0.2.{1 + nth % 2}") for nth in range(1, 9)])
    feed_at_home([call("neighbour", at(3), local_number(1), ip="192.0.2.1"), call("next", at(3), "+22236123450")])

    later = Peak.objects.filter(day=at(3).timestamp() // 86_400)
    assert {peak.account_key for peak in later if peak.links} == {account_key("next")}


def test_the_accounts_that_a_campaign_only_rang_do_not_raise_the_reference_for_links():
    feed([call("victim", at(1, nth), "+22236123450") for nth in range(4)])
    period = {"start": at(1), "end": at(1, 5), "known_at": timezone.now()}
    record_label(Label(stream="calls", account="victim", account_key=account_key("victim"), label="fraud", **period))
    wave, called_back = one_ring_wave(100)

    feed(wave)

    only_rung = {account_key(ring["account"]) for ring in wave[20:] if ring["account"] not in called_back}
    assert set(Peak.objects.filter(account_key__in=only_rung).values_list("links", flat=True)) == {0}
    assert min(map(links_score, called_back)) > 10
