from datetime import UTC, datetime

import pytest

from scoring.read import read_accounts, read_labels, read_rates
from scoring.reading import ReadError, Reading
from tests.scoring.read.files import NOON, raw


def test_a_rate_deck_gives_plain_prefixes_and_prices():
    rates = read_rates(raw("Destination;Prefix;Rate\nUK;+44 20;0,01\nSomalia;00252;1,250\nUK;4420;0,01\n"))
    assert rates.to_pydict() == {"prefix": ["4420", "252"], "price": [0.01, 1.25]}


def test_an_accounts_file_needs_only_accounts():
    [row] = read_accounts(raw("Account\n007\n"), Reading()).to_pylist()
    assert row == {"account": "007", "plan": None, "customer": None, "segment": None, "timezone": None, "opened": None}


def test_the_values_of_a_single_column_may_hold_separators():
    assert read_accounts(raw("Account\nauth0|1\nauth0|2\n"), Reading())["account"].to_pylist() == ["auth0|1", "auth0|2"]
    assert read_accounts(raw("Account\nuser;plan\na;gold\n"), Reading())["plan"].to_pylist() == ["gold"]


def test_a_rate_deck_without_prices_is_refused():
    with pytest.raises(ReadError, match="no prices"):
        read_rates(raw("prefix,price\n"))


def test_an_accounts_file_gives_zones_and_opening_dates():
    [row] = read_accounts(raw("account,Plan,Time zone,Opened\na,gold,europe/paris,14/03/2025\n"), Reading()).to_pylist()
    assert (row["plan"], row["timezone"], row["opened"]) == ("gold", "Europe/Paris", datetime(2025, 3, 14, tzinfo=UTC))


def test_a_label_is_for_an_event_or_for_a_period_that_includes_its_last_day():
    content = f"label,id,account,start,end,known_at,kind\nFraud,,a,2025-03-01,2025-03-02,{NOON},pbx\nlegit,c1,,,,,\n"
    period, event = read_labels(raw(content), Reading(timezone="UTC", mapping={"account": "user"})).to_pylist()
    assert (period["label"], period["kind"], period["known_at"].hour) == ("fraud", "pbx", 12)
    assert period["end"] == datetime(2025, 3, 2, 23, 59, 59, 999999, tzinfo=UTC)
    assert (event["label"], event["id"], event["start"]) == ("legit", "c1", None)


@pytest.mark.parametrize(
    ("reader", "content", "message"),
    [
        (read_rates, "country,price\nUK,1\n", "column named prefix.*country, price"),
        (read_rates, "prefix,price\n44,0.1\nUK,0.1\n", "Line 3: prefix 'UK'"),
        (read_rates, "prefix,price\n44,-1\n", "Line 2: price '-1'"),
        (read_rates, "prefix,price\n44,0.1\n44,0.2\n", "Line 3: .*another price"),
        (read_accounts, "account,timezone\na,UTC\nb,Mars\n", "Line 3: timezone 'Mars'"),
        (read_accounts, "account,plan\na,x\na,y\n", "Line 3: .*listed twice"),
        (read_accounts, "account,plan\na,x\nb,y,z\n", "Line 3: the row has 3 cells"),
        (read_labels, "label,id\nodd,c1\n", "Line 2: label 'odd' is not one of fraud"),
        (read_labels, "label,id\nodd,c1\nodd,c2\n", "Line 2: .* 1 more line has a fault"),
        (read_labels, "label,account\nfraud,a\n", "Line 2: a label needs an id"),
        (read_labels, f"label,account,start,end\nfraud,a,{NOON},2025-01-01T00:00Z\n", "before the start"),
    ],
)
def test_a_bad_value_refuses_the_table_and_names_its_line(reader, content, message):
    with pytest.raises(ReadError, match=message):
        reader(raw(content), Reading())
