from itertools import permutations

import pyarrow as pa

from scoring.read import load, parse
from scoring.reading import Lookups, Masking, Reading
from scoring.reconcile import events_of
from tests.scoring.formats.reading import RECEIVED, as_table, at, events, parsed

NOON = int(at("12:00:00").timestamp())
STATE = "account number time status duration"
PARIS = "+33142685300"


def block(attributes):
    lines = (
        f'\t{name} = "{value}"' if isinstance(value, str) else f"\t{name} = {value}"
        for name, value in attributes.items()
    )
    return "Mon Jun  2 13:00:00 2025\n" + "\n".join(lines) + "\n\n"


def packet(kind, talk=0, delay=0, began=NOON, **more):
    usual = {
        "User-Name": "0042",
        "Acct-Status-Type": kind,
        "Acct-Session-Id": "00000A1F",
        "NAS-IP-Address": "192.0.2.1",
        "Calling-Station-Id": "01632960001",
        "Called-Station-Id": "0033142685300",
        "Acct-Session-Time": talk,
        "Acct-Delay-Time": delay,
    }
    changes = {name.replace("_", "-"): value for name, value in more.items()}
    return block(usual | changes | {"Timestamp": began + talk + delay})


def cisco(origin, session, talk=60, cause="10", **more):
    values = {
        "h323-conf-id": "AA BB CC DD",
        "h323-call-origin": origin,
        "h323-setup-time": ".13:59:55.000 CEST Mon Jun 2 2025",
        "h323-connect-time": "14:00:00.000 CEST Mon Jun 2 2025",
        "h323-disconnect-cause": cause,
    }
    named = {name: f"{name}={value}" for name, value in values.items()}
    return packet("Stop", talk, Acct_Session_Id=session, **named, **more)


def session(**changes):
    return {
        "radacctid": "1",
        "acctsessionid": "00000A1F",
        "username": "0042",
        "nasipaddress": "192.0.2.1",
        "acctstarttime": "2025-06-02 12:00:00",
        "acctupdatetime": "2025-06-02 12:10:00",
        "acctstoptime": "NULL",
        "acctsessiontime": "600",
        "calledstationid": "0033142685300",
        "acctterminatecause": "",
    } | changes


def test_a_start_a_stop_a_late_interim_and_a_second_stop_are_one_finished_call():
    packets = [packet("Start"), packet("Stop", 700), packet("Interim-Update", 600, 200), packet("Stop", 700, 30)]
    for order in permutations(packets):
        assert events("".join(order), fields=STATE) == [("0042", PARIS, at("12:00:00"), "answered", 700)]


def test_interims_are_totals_of_a_call_in_progress():
    file = packet("Start") + packet("Interim-Update", 600) + packet("Alive", 1200)
    assert events(file, fields="status duration") == [("active", 1200)]


def test_a_session_id_used_a_week_later_or_by_another_gateway_is_another_call():
    file = (
        packet("Stop", 60) + packet("Stop", 60, began=NOON + 7 * 86400) + packet("Stop", 60, NAS_IP_Address="192.0.2.2")
    )
    assert events(file, fields="duration") == [(60,)] * 3


def test_the_gateways_own_stamp_is_preferred_where_its_zone_is_clear():
    assert events(packet("Stop", 60, Event_Timestamp="Jun  2 2025 13:31:00 CEST"), fields="time") == [(at("11:30:00"),)]
    assert events(packet("Stop", 60, Event_Timestamp="Jun  2 2025 17:31:00 IST"), fields="time") == [(at("12:00:00"),)]


def test_a_gateways_restart_is_no_call():
    result = parsed(block({"Acct-Status-Type": "Accounting-On", "Timestamp": NOON}) + packet("Stop"))
    assert (result.skipped, result.records["status"].to_pylist()) == (1, ["unanswered"])


def test_a_call_from_a_trunk_is_the_called_lines():
    found = events(
        packet("Stop", 60, Called_Station_Id="200"), fields="account direction number", trunks=("192.0.2.1",)
    )
    assert found == [("200", "in", "+441632960001")]


def test_a_table_row_updated_between_exports_is_one_call():
    before, after = (
        as_table([session()]),
        as_table([session(acctstoptime="2025-06-02 12:15:00", acctsessiontime="900")]),
    )
    assert events(before, fields="status duration", timezone="UTC") == [("active", 600)]
    assert events(after, before, fields=STATE, timezone="UTC") == [("0042", PARIS, at("12:00:00"), "answered", 900)]


def test_a_row_closed_by_a_restart_lasts_only_until_its_last_update():
    closed = session(acctstoptime="2025-06-05 12:00:00", acctsessiontime="259200", acctterminatecause="NAS-Reboot")
    assert events(as_table([closed]), fields="status duration", timezone="UTC") == [("answered", 600)]


def test_ciscos_two_legs_are_one_call_at_one_price():
    (raw,) = load((cisco("answer", "1") + cisco("originate", "2")).encode(), "detail", Masking(b"key"))
    result = parse(raw, Reading(region="GB"), RECEIVED, Lookups(pa.table({"prefix": ["33"], "price": [0.5]})))
    (call,) = events_of(result.stream, result.records).to_pylist()
    assert (call["time"], call["duration"], call["cost"]) == (at("11:59:55"), 60, 0.5)


def test_ciscos_hexadecimal_cause_tells_busy_from_failed():
    assert events(cisco("originate", "1", 0, "11"), fields="status") == [("unanswered",)]
    assert events(cisco("originate", "1", 0, "22"), fields="status") == [("failed",)]


def test_a_cisco_call_answered_from_a_trunk_is_incoming():
    legs = [("answer", "1", "ISDN 0/0:1"), ("originate", "2", "FXS 1/0")]
    file = "".join(cisco(origin, id, Cisco_NAS_Port=port, Called_Station_Id="200") for origin, id, port in legs)
    assert events(file, fields="account direction duration", trunks=("ISDN*",)) == [("200", "in", 60)]


def test_asterisks_attributes_are_read_as_its_own_record():
    attributes = {
        "Acct-Status-Type": "Stop",
        "User-Name": "PJSIP/100-00000001",
        "Acct-Session-Id": f"{NOON}.1",
        "Asterisk-Dst": "0033142685300",
        "Asterisk-Start-Time": "2025-06-02 14:00:00 +0200",
        "Asterisk-Answer-Time": "2025-06-02 14:00:05 +0200",
        "Asterisk-Duration": 65,
        "Asterisk-Bill-Sec": 60,
        "Asterisk-Disposition": "ANSWERED",
        "Timestamp": NOON + 65,
    }
    assert events(block(attributes), fields=STATE) == [("100", PARIS, at("12:00:00"), "answered", 60)]
