import pytest

from scoring.reading import ReadError
from tests.scoring.read.files import NOON, causes, column, read, with_column


@pytest.mark.parametrize("written", ["201", "201.0", "0:03:21", "3:21", "3m21s", "3 min 21 sec", "PT3M21S", "2.01e2"])
def test_durations_are_read_as_seconds(written):
    assert column(with_column("duration", [written]), "duration") == [201]


@pytest.mark.parametrize(
    ("header", "written"),
    [("Duration (min)", "3.35"), ("duration_ms", "201000"), ("Minutes", "0:03:21"), ("Duration (h:m:s)", "201")],
)
def test_a_header_can_name_the_unit_of_a_duration(header, written):
    assert column(with_column(header, [written]), "duration") == [201]


@pytest.mark.parametrize(
    ("written", "amount", "currency"),
    [
        ("1234.5", 1234.5, "CAD"),
        ("$1,234.50", 1234.5, "CAD"),
        ("1.234,50 €", 1234.5, "EUR"),
        ("CHF 1'234.50", 1234.5, "CHF"),
        ("1\u202f234,5 sek", 1234.5, "SEK"),
        ("₹1,23,456.00", 123456, "INR"),
        ("(£12.00)", -12, "GBP"),
        ("-US$0.125", -0.125, "USD"),
        ("12.50-", -12.5, "CAD"),
        ("$.50", 0.5, "CAD"),
        ("1,234,567", 1234567, "CAD"),
    ],
)
def test_money_is_read_with_its_currency(written, amount, currency):
    parsed = with_column("cost", [written], currency="cad")
    assert (column(parsed, "cost"), column(parsed, "currency")) == ([amount], [currency])


def test_currencies_become_iso_codes():
    parsed = with_column("currency", ["gbp", "£", "826", " GBP", "36", "btc", "1", ""])
    assert column(parsed, "currency") == ["GBP"] * 4 + ["AUD", "BTC", "1", None]


def test_a_currency_column_comes_before_a_sign_and_a_sign_before_the_header():
    parsed = read(f"account,time,Amount (EUR),currency\na,{NOON},$5,aud\na,{NOON},$5,\na,{NOON},5,\n", currency="GBP")
    assert column(parsed, "currency") == ["AUD", "USD", "EUR"]


@pytest.mark.parametrize(("other", "amount"), [("0.5", 1.234), ("0,5", 1234), ("0.125", 1.234), ("1.234.567", 1234)])
def test_the_whole_column_settles_the_decimal_mark(other, amount):
    assert column(with_column("cost", ["1.234", other]), "cost")[0] == amount


@pytest.mark.parametrize(
    ("written", "mark", "amount"), [("1.234", ",", 1234), ("1,234", ",", 1.234), ("1,234", ".", 1234)]
)
def test_the_decimal_mark_is_never_guessed(written, mark, amount):
    with pytest.raises(ReadError, match=r"Line 3: cost .*--decimal"):
        with_column("cost", ["5", written])
    assert column(with_column("cost", [written], decimal=mark), "cost") == [amount]


def test_a_json_number_has_a_decimal_point():
    assert column(read(f'{{"account": "a", "time": "{NOON}", "amount": 1.234}}'), "amount") == [1.234]


@pytest.mark.parametrize(
    ("stream", "field", "spellings"),
    [
        ("calls", "direction", {"Incoming": "in", "OUTBOUND": "out"}),
        (
            "calls",
            "status",
            {"NO ANSWER": "unanswered", "busy": "unanswered", "ok": "answered", "in-progress": "active"},
        ),
        ("logins", "status", {"true": "success", "False": "failure", "denied": "failure"}),
        ("payments", "status", {"Authorised": "approved", "denied": "declined"}),
    ],
)
def test_choices_are_read_in_their_usual_spellings(stream, field, spellings):
    assert column(with_column(field, list(spellings), stream=stream), field) == list(spellings.values())


def test_a_call_with_no_status_gets_one_from_its_duration_or_from_being_missed():
    parsed = read(
        f"account,time,direction,duration\na,{NOON},out,5\na,{NOON},out,0\na,{NOON},Missed,9\na,{NOON},out,\n"
    )
    assert column(parsed, "status") == ["answered", "unanswered", "unanswered", None]
    assert column(parsed, "direction")[2] == "in"


def test_accounts_are_trimmed_text_with_one_spelling():
    written = [" 007 ", '="007"', "Zoe\u0308", "1001.0", "447,700,900,123", "1.10", "12e45"]
    assert column(with_column("account", written), "account") == [
        "007",
        "007",
        "Zoë",
        "1001",
        "447700900123",
        *written[5:],
    ]


def test_an_id_keeps_its_point_and_a_databases_null_is_no_id():
    assert column(with_column("id", ["1741953600.0", "NULL", "\\N", ""]), "id") == ["1741953600.0", None, None, None]


@pytest.mark.parametrize(
    ("field", "written", "cause"),
    [
        ("account", "", "account is empty"),
        ("account", "x" * 256, "longer than 255"),
        ("account", "4.47E+11", "account '4.47E+11' was shortened by a spreadsheet"),
        ("number", "4,47E+11", "format the column as text"),
        ("id", "#N/A", "spreadsheet's error"),
        ("duration", "long", "duration 'long' is not a duration"),
        ("duration", "-5", "negative"),
        ("duration", "2678401", "longer than 31 days"),
        ("cost", "NaN", "not an amount"),
        ("cost", "about 5", "not an amount"),
        ("cost", "1.2.3", "not an amount"),
        ("cost", "1e999", "too large"),
        ("direction", "sideways", "direction 'sideways' is not one of out, in"),
        ("status", "maybe", "is not one of answered"),
    ],
)
def test_a_bad_value_sets_its_row_aside_with_column_and_cause(field, written, cause):
    good = {"direction": "in", "status": "ok"}.get(field, "5")
    parsed = with_column(field, [good, written, good])
    assert column(parsed, "row") == [0, 2]
    assert cause in causes(parsed)[3]
