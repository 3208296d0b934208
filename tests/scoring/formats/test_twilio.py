import json

import pytest

from tests.scoring.formats.reading import as_table, at, events

PARIS = "+33142685300"


def call(**changes):
    return {
        "sid": "CA1",
        "parent_call_sid": None,
        "account_sid": "AC1",
        "from": "+442079460100",
        "to": PARIS,
        "status": "completed",
        "direction": "outbound-api",
        "date_created": "Mon, 02 Jun 2025 11:59:58 +0000",
        "date_updated": "Mon, 02 Jun 2025 12:01:00 +0000",
        "start_time": "Mon, 02 Jun 2025 12:00:00 +0000",
        "end_time": "Mon, 02 Jun 2025 12:01:00 +0000",
        "duration": "60",
        "price": "-0.250",
        "price_unit": "USD",
    } | changes


def page(*calls):
    return {"calls": calls, "page": 0, "next_page_uri": None}


@pytest.mark.parametrize(
    "file",
    [
        page(call()),
        as_table([{name.title().replace("_", ""): value for name, value in call().items()}]),
        json.dumps(call(start_time="2025-06-02T12:00:00Z", price=-0.25, duration=60)) + "\n",
    ],
    ids=["api", "csv", "bulk export"],
)
def test_each_export_gives_the_same_call(file):
    found = events(file, fields="id account time number duration cost currency")
    assert found == [("CA1", "AC1", at("12:00:00"), PARIS, 60, 0.25, "USD")]


def test_a_price_filled_in_between_exports_is_counted_once():
    yesterday, today = page(call(price=None)), page(call(), call(sid="CA2", price=None))
    for files in ([yesterday, today], [today, yesterday]):
        assert events(*files, fields="id cost") == [("CA1", 0.25), ("CA2", None)]


def test_a_forward_is_one_outgoing_call_whose_prices_add():
    parent = call(direction="inbound", to="+442079460100", **{"from": "+441632960001"})
    child = call(sid="CA2", parent_call_sid="CA1", direction="outbound-dial", price="-1.5", duration="50")
    assert events(page(parent, child), fields="direction number duration cost") == [("out", PARIS, 60, 1.75)]


def test_trunking_directions_are_read_from_the_customers_side():
    file = page(call(direction="trunking-terminating"), call(sid="CA2", direction="trunking-originating"))
    assert events(file, fields="direction number") == [("out", PARIS), ("in", "+442079460100")]


def test_a_call_in_progress_is_finished_by_a_later_export():
    queued = page(call(status="queued", start_time=None, end_time=None, duration=None, price=None))
    running = page(call(status="in-progress", end_time=None, duration=None, price=None))
    assert events(queued, fields="status duration") == [("active", 0)]
    assert events(running, fields="status duration") == [("active", 60)]
    assert events(queued, running, page(call(duration="75")), fields="status duration") == [("answered", 75)]
