import json
import re

import pytest

from scoring.read import load, mask
from scoring.reading import Masking, ReadError
from tests.scoring.read.files import MASKING, NOON, as_csv, cells, raw, read, with_column

VISA = "4111111111111111"
AMEX = "378282246310005"
CARDS = [VISA, AMEX, "5555555555554444", "2223003122003222", "6011111111111117", "30569309025904", "4222222222222"]


def passing_luhn(start: str) -> str:
    total = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(reversed(start)))
    return start + str(-total % 10)


def masked(value: str, header: str = "note") -> str:
    return cells(raw(as_csv([["time", "status", header], [NOON, "ok", value]])))[0][header]


@pytest.mark.parametrize("header", ["note", "account", "Card Number", "account_id", "reference"])
@pytest.mark.parametrize("card", CARDS)
def test_a_card_becomes_a_token_with_its_last_four_digits(card, header):
    assert re.fullmatch(f"card_[a-z]+_{card[-4:]}", masked(card, header))


@pytest.mark.parametrize("written", ["4111 1111 1111 1111", "4111-1111-1111-1111", "41 11 11 11 11 11 11 11"])
def test_a_card_has_one_token_however_it_is_spaced(written):
    assert masked(written) == masked(VISA)


@pytest.mark.parametrize(
    "text", ["paid by {} today", "card{}", "{} 12 25", "1225 {} 737", "{}.0 x", "no%20{}", "+442079460001 {}", "{},{}"]
)
def test_a_card_inside_longer_text_is_masked(text):
    assert masked(text.replace("{}", VISA)) == text.replace("{}", masked(VISA))


@pytest.mark.parametrize("header", ["note", "Card Number"])
@pytest.mark.parametrize(
    "written", ["4,111,111,111,111,111", "4.111.111.111.111.111,00", "4111111111111111.0", "4.111111111111111e+15"]
)
def test_a_card_that_was_formatted_as_a_quantity_has_its_usual_token(written, header):
    assert masked(written, header) == masked(VISA)


def test_a_card_that_has_lost_only_its_last_digit_keeps_only_its_first_six():
    assert masked("4.01288888888188E+15", "Card Number") == "4.01288E+15"


def test_tokens_differ_by_card_and_by_key():
    twin = passing_luhn("400000000006111")
    twins = {passing_luhn(f"40000000{n:04}111") for n in range(300)}
    assert len({masked(card) for card in twins}) == len(twins)
    assert cells(raw(f"note\n{twin}", Masking(b"other"))) != cells(raw(f"note\n{twin}"))


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("note", passing_luhn("491511234567")),
        ("note", "+" + passing_luhn("37212345678901")),
        ("note", "00" + passing_luhn("491511234567")),
        ("note", "011 " + passing_luhn("3712345678901")),
        ("dst", passing_luhn("442079460001")),
        ("calledNumber", passing_luhn("37212345678901")),
        ("imsi", passing_luhn("37001123456789")),
        ("note", passing_luhn("35693803564380")),
        ("note", passing_luhn("174195360000")),
        ("note", passing_luhn("174195360000000")),
        ("id", VISA),
        ("transactionId", passing_luhn("412345678901234567")),
        ("note", "4111111111111112"),
        ("note", passing_luhn("912345678901234")),
        ("note", VISA + "00000"),
        ("cost", "0." + VISA),
        ("note", "41111111-1111-1111-abcd-123456789abc"),
    ],
)
def test_other_long_numbers_are_left_alone(header, value):
    assert masked(value, header) == value


def test_the_other_columns_say_whether_an_account_is_a_subscriber_or_a_card():
    assert cells(raw(f"account,time,duration\n{AMEX},{NOON},5"))[0]["account"] == AMEX
    assert cells(raw(f"account,time,amount\n{AMEX},{NOON},5"))[0]["account"] == masked(AMEX)


def test_a_card_is_masked_in_damaged_rows_column_names_and_file_names():
    [table] = load(f"id,time,x {VISA}\n1,2,3\n{VISA}\n12,{VISA}\n".encode(), f"{VISA}.csv", MASKING)
    shown = f"{table.name} {table.rows.to_pydict()}"
    assert VISA not in shown
    assert shown.count(masked(VISA)) == 4


def test_json_text_is_still_json_once_masked():
    [row] = cells(raw(json.dumps({"account": "a", "time": NOON, "tried": [int(VISA), {"n": VISA}]})))
    assert json.loads(row["tried"]) == [masked(VISA), {"n": masked(VISA)}]


def test_a_message_never_shows_a_card():
    with pytest.raises(ReadError, match="card_") as error:
        with_column("duration", [VISA])
    assert VISA not in str(error.value)


def test_a_card_is_the_same_account_in_a_file_and_in_a_request():
    in_file = read(as_csv([["account", "time", "amount"], *[[AMEX, NOON, 5]] * 100]))
    alone = read(json.dumps({"account": int(AMEX), "time": NOON, "amount": 5}))
    assert in_file.records["account"][99] == alone.records["account"][0]


SECRETS = Masking(b"key", drop=("P I N",), mask=("e-mail",))


def test_named_columns_are_dropped_or_masked():
    rows = cells(raw("account,time,pin,Email\na,1,9876,x@example.org\nb,2,9876,x@example.org\nc,3,9876,\n", SECRETS))
    assert list(rows[0]) == ["account", "time", "Email"]
    assert rows[0]["Email"] == rows[1]["Email"] != "x@example.org"
    assert rows[2]["Email"] == ""


@pytest.mark.parametrize(
    "content",
    [
        "account,time,pin\na,1,2\nb,2,9876,oops\n",
        "account,time,pin,pin\na,1,9876,9876\n",
        '{"account": "a", "time": 1, "card": {"pin": 9876}, "tries": [{"pin": "9876", "email": "9876"}]}',
        '{"account": "a"}\n{"account": "b", "pin": "9876',
    ],
)
def test_a_named_secret_survives_nowhere(content):
    assert "9876" not in str(raw(content, SECRETS).rows.to_pydict())


def test_dropping_a_numbered_column_keeps_the_others_in_place():
    assert cells(raw(f"a,9876,{NOON}\n", Masking(b"key", drop=("2",)))) == [{"1": "a", "2": "", "3": NOON}]


def test_masking_twice_changes_nothing():
    once = raw(f"account,time,email,note\n{VISA},1,x@example.org,{VISA} 1111 1111 1117\nbroken {VISA}\n", SECRETS)
    assert mask(once, SECRETS).rows.equals(once.rows)
