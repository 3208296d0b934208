import pytest

from scoring.reading import ReadError
from tests.scoring.formats.asterisk_rows import LIBERIA, NOON, PARIS, incoming, local_half, master, row, unique_id
from tests.scoring.formats.reading import at, events, parsed

STATE = "account number status duration"
DIAL = "PJSIP/0033142685300@carrier,60,T"


def line(channel, exten, app, data, age, counter, bridge="b1", state="Up"):
    return f"{channel}!office!{exten}!1!{state}!{app}!{data}!100!!!3!{age}!{bridge}!{unique_id(counter)}\n"


def concise(age, exten="0033142685300"):
    caller = line("PJSIP/100-00000001", exten, "Dial", DIAL, age, 1)
    return line("PJSIP/carrier-000000f0", "", "AppDial", "(Outgoing Line)", age, 2) + caller


def ari(**changes):
    return {
        "id": unique_id(),
        "name": "PJSIP/100-00000001",
        "state": "Up",
        "caller": {"name": "Ann", "number": "100"},
        "accountcode": "",
        "dialplan": {"context": "office", "exten": "0033142685300", "app_name": "Dial", "app_data": DIAL},
        "creationtime": "2025-06-02T13:00:00.412+0100",
    } | changes


@pytest.mark.parametrize(
    "snapshot", [concise(1200), concise(1200, exten="s"), [ari(snapshot_time=NOON.timestamp() + 1200.5)]]
)
def test_a_snapshot_shows_a_call_that_its_record_later_finishes(snapshot):
    assert parsed(snapshot).sees_calls_in_progress
    assert events(snapshot, fields=f"updated {STATE}") == [(at("12:20:00"), "100", PARIS, "active", 1200)]
    record = master(row(talk=1500, zone="Europe/London"))
    for files in ([snapshot, record], [record, snapshot]):
        assert events(*files, fields=STATE) == [("100", PARIS, "answered", 1500)]


def test_snapshots_appended_to_one_file_are_running_totals():
    assert events(concise(60) + concise(120) + concise(180), fields=STATE) == [("100", PARIS, "active", 180)]


def test_a_call_that_is_still_ringing_is_passed_over():
    result = parsed(line("PJSIP/100-00000001", "0033142685300", "Dial", DIAL, 4, 1, bridge="", state="Ring"))
    assert (len(result.records), result.skipped) == (0, 1)


def test_a_forward_in_progress_is_the_forwarding_lines():
    name = "00231770123456@office-00000001"
    snapshot = (
        line("PJSIP/carrier-000000a0", "200", "Dial", "Local/00231770123456@office/n", 600, 1)
        + line(f"Local/{name};1", "", "AppDial", "(Outgoing Line)", 600, 2)
        + line(f"Local/{name};2", "00231770123456", "Dial", "PJSIP/00231770123456@carrier", 600, 3, "b2")
        + line("PJSIP/carrier-000000f0", "", "AppDial", "(Outgoing Line)", 600, 4, "b2")
    )
    assert events(snapshot, fields=STATE, trunks=("carrier",)) == [("200", LIBERIA, "active", 600)]
    record = master(incoming(dstchannel=f"Local/{name};1", talk=700), local_half(name, 3, talk=700))
    finished = events(snapshot, record, fields=f"direction {STATE}", trunks=("carrier",))
    assert [each[1:] for each in finished if each[0] == "out"] == [("200", LIBERIA, "answered", 700)]


def test_a_list_from_ari_must_say_when_it_was_taken():
    with pytest.raises(ReadError, match="snapshot_time"):
        parsed([ari()])
