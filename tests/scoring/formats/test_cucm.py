import pytest

from tests.scoring.formats.reading import as_table, at, events

NOON = int(at("12:00:00").timestamp())
WHO = "account direction number duration"
PHONE = "SEP00AABBCCDDEE"
FROM_OUTSIDE = {"callingPartyNumber": "01632960001", "callingPartyNumberPartition": "", "origDeviceName": "gateway-1"}


def record(called="90033142685300#", **changes):
    return {
        "cdrRecordType": 1,
        "globalCallID_callManagerId": 1,
        "globalCallID_callId": 5001,
        "dateTimeOrigination": NOON,
        "origIpAddr": -939392832,
        "callingPartyNumber": "1001",
        "origCause_value": 16,
        "originalCalledPartyNumber": called,
        "finalCalledPartyNumber": called,
        "destCause_value": 0,
        "dateTimeConnect": NOON + 5,
        "lastRedirectDn": called,
        "originalCalledPartyNumberPartition": "Leeds",
        "callingPartyNumberPartition": "Leeds",
        "lastRedirectDnPartition": "Leeds",
        "duration": 60,
        "origDeviceName": PHONE,
        "destDeviceName": "gateway-1",
    } | changes


def calls(*records, fields=WHO, **reading):
    types = {name: "INTEGER" if isinstance(value, int) else "VARCHAR(50)" for name, value in records[0].items()}
    return events(as_table([types, *records]), fields=fields, outside_prefix="9", **reading)


def test_a_record_is_a_call_of_an_extension_in_its_partition():
    assert calls(record(), fields=f"time ip {WHO}") == [
        (at("12:00:00"), "192.0.2.200", "1001@Leeds", "out", "+33142685300", 60)
    ]


def test_a_call_that_never_connected_is_unanswered_or_failed_by_its_cause():
    records = [
        record(dateTimeConnect=0, duration=0, destCause_value=cause, globalCallID_callId=cause) for cause in (17, 34)
    ]
    assert calls(*records, fields="status") == [("unanswered",), ("failed",)]


def test_the_records_of_one_call_are_joined():
    transferred = record(dateTimeOrigination=NOON + 65, dateTimeConnect=NOON + 70)
    assert calls(record("1002"), transferred) == [("1001@Leeds", "out", "+33142685300", 120)]


@pytest.mark.parametrize("trunks", [(), ("gateway-*",)])
def test_a_call_from_a_gateway_is_the_called_lines(trunks):
    came_in = record("1002", destDeviceName=PHONE, **FROM_OUTSIDE)
    assert calls(came_in, trunks=trunks) == [("1002@Leeds", "in", "+441632960001", 60)]


@pytest.mark.parametrize("caller", [FROM_OUTSIDE, {}])
def test_a_forwarded_call_is_the_forwarding_lines(caller):
    forwarded = record("1002", finalCalledPartyNumber="900231770123456", **caller)
    assert calls(forwarded) == [("1002@Leeds", "out", "+231770123456", 60)]
