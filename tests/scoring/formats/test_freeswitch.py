import csv

import pytest

from tests.scoring.formats.reading import as_csv, at, events, parsed

WHO = "account direction number duration"
PARIS, LIBERIA, CALLER = "+33142685300", "+231770123456", "+441632960001"
NOON = int(at("12:00:00").timestamp())
TIMES = ["2025-06-02 13:00:00", "2025-06-02 13:00:05", "2025-06-02 13:01:05", 65, 60]


def leg(caller="1001", called="0033142685300", context="default", uuid="a", b_leg="", code="", cause="NORMAL_CLEARING"):
    times = TIMES if cause == "NORMAL_CLEARING" else [TIMES[0], "", TIMES[1], 5, 0]
    return ["Ann", caller, called, context, *times, cause, uuid, b_leg, code, "PCMA", "PCMA"]


def file_of(*legs):
    return as_csv(legs, quoting=csv.QUOTE_ALL)


def document(called="0033142685300", profile=None, **variables):
    usual = {
        "uuid": "a",
        "call_uuid": "a",
        "direction": "inbound",
        "channel_name": "sofia/internal/1001%40pbx.example.com",
        "sip_network_ip": "203.0.113.7",
        "start_epoch": str(NOON),
        "answer_epoch": str(NOON + 5),
        "billsec": "60",
        "hangup_cause": "NORMAL_CLEARING",
    }
    caller = {"username": "1001", "caller_id_number": "1001", "destination_number": called} | (profile or {})
    return {"core-uuid": "core", "variables": usual | variables, "callflow": [{"caller_profile": caller}]}


def from_outside(called, **variables):
    stranger = {"username": "01632960001", "caller_id_number": "01632960001"}
    return document(called, stranger, channel_name="sofia/external/01632960001", **variables)


@pytest.mark.parametrize(
    "file",
    [
        file_of(leg(code="shop")),
        file_of(leg()[:12]).replace("\n", ', "shop"\n'),
        file_of(leg(code="shop")).replace("Ann", 'Ann "Sales" Lee'),
        file_of(
            [
                "shop",
                "1001",
                "0033142685300",
                "default",
                "",
                "",
                "",
                "bridge",
                "",
                *TIMES,
                "NORMAL_CLEARING",
                "",
                "a",
                "",
            ]
        ),
    ],
    ids=["example", "built-in", "unescaped quotes", "asterisk"],
)
def test_each_template_gives_the_same_call(file):
    assert parsed(file, timezone="Europe/London").format == "freeswitch"
    found = events(file, fields=f"id time {WHO}", timezone="Europe/London")
    assert found == [("a", at("12:00:00"), "shop", "out", PARIS, 60)]


def test_b_legs_and_losing_forks_add_no_calls():
    file = file_of(leg(uuid="c", cause="LOSE_RACE"), leg(caller="02079460100", uuid="b"), leg(b_leg="b"))
    assert events(file, fields=WHO, timezone="UTC") == [("1001", "out", PARIS, 60)]


def test_the_cause_tells_a_failure_from_no_answer():
    file = file_of(leg(cause="USER_BUSY"), leg(uuid="b", cause="UNALLOCATED_NUMBER"))
    assert events(file, fields="status", timezone="UTC") == [("unanswered",), ("failed",)]


def test_a_call_from_outside_is_incoming_unless_its_b_leg_leaves_again():
    came_in = leg("01632960001", "1002", b_leg="b")
    assert events(file_of(came_in), fields=WHO, timezone="UTC") == [("1002", "in", CALLER, 60)]
    file = file_of(came_in, leg("01632960001", "00231770123456", uuid="b"))
    assert events(file, fields=WHO, timezone="UTC") == [("1002", "out", LIBERIA, 60)]


def test_a_json_document_is_a_call_with_its_values_decoded():
    found = events(document(accountcode="shop%20one"), fields=f"time ip {WHO}")
    assert found == [(at("12:00:00"), "203.0.113.7", "shop one", "out", PARIS, 60)]


def test_an_answer_at_zero_is_no_answer():
    assert events(document(answer_epoch="0", billsec="0", hangup_cause="NO_ANSWER"), fields="status") == [
        ("unanswered",)
    ]


def test_a_b_leg_posted_alone_is_passed_over():
    result = parsed(document(uuid="b", direction="outbound"))
    assert (len(result.records), result.skipped) == (0, 1)


def test_an_outside_party_that_was_handed_on_goes_on_counting():
    trunk = {"channel_name": "sofia/external/0033142685300", "transfer_source": "1:x:bl_xfer:600/default/XML"}
    b_leg = document(uuid="b", direction="outbound", billsec="900", **trunk)
    assert events(document(), b_leg, fields=WHO) == [("1001", "out", PARIS, 900)]


def test_a_json_call_from_a_trunk_is_the_called_lines():
    assert events(from_outside("1002"), fields=f"ip {WHO}") == [(None, "1002", "in", CALLER, 60)]
    by_address = events(document("1002"), fields="account direction", trunks=("203.0.113.*",))
    assert by_address == [("1002", "in")]


def test_a_json_call_forwarded_out_is_the_forwarding_lines():
    call = from_outside("00231770123456", dialed_extension="1002", last_arg="sofia/gateway/carrier/00231770123456")
    assert events(call, fields=WHO) == [("1002", "out", LIBERIA, 60)]
