from datetime import timedelta

import pytest

from tests.scoring.formats.asterisk_rows import (
    CALLER,
    LIBERIA,
    NOON,
    OPTIONAL,
    PARIS,
    incoming,
    internal,
    local_half,
    master,
    row,
    unique_id,
)
from tests.scoring.formats.reading import as_csv, as_table, at, events, parsed

WHO = "account direction number duration"
TRUNK_SETTINGS = [("carrier",), ("pjsip/CARR*",), ("PJSIP/carrier-*",)]


@pytest.mark.parametrize("width", OPTIONAL)
def test_every_width_gives_the_same_call(width):
    file = master(row(), width=width)
    assert parsed(file, timezone="UTC").format == "asterisk"
    assert events(file, fields=f"time status {WHO}", timezone="UTC") == [(NOON, "answered", "100", "out", PARIS, 60)]


def test_the_width_can_change_in_the_middle_of_a_file():
    file = "".join(master(row(counter=place), width=width) for place, width in enumerate(OPTIONAL))
    ids = {id for (id,) in events(file, fields="id")}
    assert len(ids) == len(OPTIONAL)
    assert ids >= {unique_id(place) for place in (1, 3, 4, 5, 6, 7)}


def test_the_custom_layout_and_named_columns_give_the_same_call():
    call = row(accountcode="0042")
    order = "clid src dst dcontext channel dstchannel lastapp lastdata start answer end duration billsec disposition"
    custom = as_csv([[call[name] for name in f"{order} amaflags accountcode uniqueid userfield sequence".split()]])
    for file in (custom, as_table([call])):
        assert events(file, fields=f"id {WHO}") == [(unique_id(), "0042", "out", PARIS, 60)]


def test_dispositions_become_statuses():
    rows = [row(counter=n, talk=0, disposition=word) for n, word in enumerate(["BUSY", "CONGESTION", "NO ANSWER"])]
    assert events(master(*rows), fields="status") == [("unanswered",), ("failed",), ("unanswered",)]


def test_an_unreadable_start_sets_only_its_own_row_aside():
    result = parsed(master(row(), row(counter=2, start="soon"), row(counter=3)))
    assert result.records["time"].to_pylist() == [NOON, NOON]
    assert result.rejects["line"].to_pylist() == [2]
    assert "soon" in result.rejects["cause"][0].as_py()


@pytest.mark.parametrize("width", ["16", "18", "21"])
def test_a_call_that_rings_five_phones_is_one_answered_call(width):
    rings = [incoming(f"20{n}", dst="600", talk=60 * (n == 3), peeraccount=f"p{n}") for n in range(5)]
    found = events(master(*rings, width=width), fields=f"status {WHO}", timezone="UTC", trunks=("carrier",))
    assert found == [("answered", "600", "in", CALLER, 60)]


@pytest.mark.parametrize("width", ["16", "18", "21"])
def test_a_blind_transfer_keeps_the_second_destination(width):
    file = master(internal("200", talk=20), row(after=25), width=width)
    assert events(file, fields=WHO, timezone="UTC") == [("100", "out", PARIS, 80)]


def test_a_channel_name_used_again_after_a_restart_is_another_call():
    file = master(row(), row(began=NOON + timedelta(hours=3)), width="16")
    assert events(file, fields="time", timezone="UTC") == [(NOON,), (at("15:00:00"),)]


def test_a_consultation_is_not_merged_with_the_call_on_hold():
    rows = [row(accountcode="shop"), row(accountcode="shop", counter=2, linkedid=unique_id(), dst="00231770123456")]
    assert events(master(*rows), fields="number duration") == [(PARIS, 60), (LIBERIA, 60)]


@pytest.mark.parametrize("trunks", TRUNK_SETTINGS)
def test_a_call_from_a_trunk_belongs_to_the_phone_that_rang(trunks):
    file = master(incoming("200", dst="02079460200"))
    assert events(file, fields=WHO, trunks=trunks) == [("200", "in", CALLER, 60)]


def test_with_no_trunks_named_the_context_shows_an_incoming_call():
    assert events(master(incoming(dcontext="from-pstn")), fields=WHO) == [("200", "in", CALLER, 60)]


@pytest.mark.parametrize("reading", [{"trunks": ("carrier",)}, {}])
@pytest.mark.parametrize(("dst", "line"), [("200", "200"), ("00231770123456", "carrier")])
def test_a_call_forwarded_out_is_never_the_callers(reading, dst, line):
    onward = {"dstchannel": "PJSIP/carrier-000000f0", "lastdata": "PJSIP/00231770123456@carrier"}
    file = master(incoming(dst=dst, dcontext="from-trunk", **onward))
    assert events(file, fields=WHO, **reading) == [(line, "out", LIBERIA, 60)]


@pytest.mark.parametrize("width", ["16", "18", "21"])
def test_a_forward_through_a_local_channel_is_an_outgoing_call_of_the_line(width):
    name = "00231770123456@office-00000001"
    rows = [
        incoming(dstchannel=f"Local/{name};1", lastdata="Local/00231770123456@office"),
        local_half(name, 2, src=CALLER),
    ]
    found = events(master(*rows, width=width), fields=WHO, timezone="UTC", trunks=("carrier",))
    assert sorted(found) == [("200", "in", CALLER, 60), ("200", "out", LIBERIA, 60)]


@pytest.mark.parametrize("code", ["", "shop"])
def test_both_halves_of_a_local_channel_are_one_call_even_in_two_files(code):
    name = "00231770123456@office-00000001"
    first = row(dst="00231770123456", dstchannel=f"Local/{name};1", accountcode=code)
    second = local_half(name, 2, accountcode=code)
    for files in ([master(second, first)], [master(second), master(first)]):
        assert events(*files, fields=WHO) == [(code or "100", "out", LIBERIA, 60)]


def test_a_local_channel_name_used_again_after_a_restart_finds_its_own_caller():
    name, rows = "00231770123456@office-00000001", []
    for days, phone in enumerate(["100", "101"]):
        began = NOON + timedelta(days=days)
        rows += [
            row(began, channel=f"PJSIP/{phone}-00000001", dstchannel=f"Local/{name};1"),
            local_half(name, 2, began=began),
        ]
    assert events(master(*rows, width="18"), fields="account number") == [("100", LIBERIA), ("101", LIBERIA)]


def test_two_outside_calls_joined_by_a_call_file_stay_two():
    name = "00231770123456@office-00000001"
    file = master(row(channel=f"Local/{name};1"), local_half(name, 2))
    assert events(file, fields="number duration") == [(PARIS, 60), (LIBERIA, 60)]


def test_two_outside_calls_paged_from_one_channel_stay_two():
    pages = [row(dst="*50", dstchannel=f"Local/{n}@page-0000000{n};1", lastapp="Page") for n in (1, 2)]
    halves = [local_half(f"{n}@page-0000000{n}", n + 1) for n in (1, 2)]
    assert events(master(*pages, *halves), fields=WHO).count(("100", "out", LIBERIA, 60)) == 2


def test_two_outside_callers_in_a_conference_are_no_forward():
    file = master(incoming(dst="800", dstchannel="PJSIP/carrier-000000a1", lastapp="ConfBridge", lastdata="800"))
    assert events(file, fields=WHO, trunks=("carrier",)) == [("800", "in", CALLER, 60)]


def freepbx(**changes):
    call = row(**changes)
    return {"calldate": call["start"], "did": ""} | {
        k: v for k, v in call.items() if k not in ("start", "answer", "end")
    }


def test_freepbx_gives_the_answer_by_its_durations_and_the_direction_by_did():
    call = freepbx(
        zone="Europe/Berlin", **{k: incoming()[k] for k in ("src", "dst", "channel", "dstchannel", "lastdata")}
    )
    result = parsed(as_table([call | {"did": "02079460200"}]))
    assert result.format == "freepbx"
    assert result.records.select(["account", "direction", "time", "answer_time"]).to_pylist() == [
        {"account": "200", "direction": "in", "time": NOON, "answer_time": at("12:00:05")}
    ]


def test_a_freepbx_report_cut_at_its_default_limit_is_pointed_out():
    calls = [freepbx(counter=n) for n in range(100)]
    assert "result limit" in parsed(as_table(calls)).warnings[0]
    assert parsed(as_table(calls[:99])).warnings == ()
