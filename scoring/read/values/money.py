"""Amounts of money, and the currency that a cell or its header shows."""

import re
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.read import names
from scoring.read.values.cells import Cells
from scoring.read.values.numbers import Decimals, read_numbers, to_number
from scoring.texts import characters, per_value, present

# A sign that several currencies share means the source's own currency if that is one of them, else the first.
_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD MXN ARS CLP COP TWD JMD TTD BBD BSD XCD FJD NAD DOP UYU BRL",
    "£": "GBP EGP GIP",
    "¥": "JPY CNY",
    "€": "EUR",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₦": "NGN",
    "₪": "ILS",
    "₱": "PHP",
    "₴": "UAH",
    "฿": "THB",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "S$": "SGD",
    "MX$": "MXN",
    "R$": "BRL",
    "R": "ZAR",
    "ZŁ": "PLN",
    "KČ": "CZK",
    "FT": "HUF",
    "FR": "CHF",
}
_SIGNS_OF_NO_ONE_CURRENCY = ("KR", "RS")
_MONEY = re.compile(
    r"(?P<before>[-+( ]*(?P<prefix>[^\d\s.,()+-]*)\.?? *[-+(]? *)(?P<number>[\d.,](?:.*\d)?\.?)"
    r"(?P<after>[ )-]*(?P<suffix>[^\d\s.,()+-]*)\.?\)?)"
)


def read_money(cells: Cells, decimals: Decimals) -> np.ndarray:
    mark = decimals.mark(cells)
    amounts = read_numbers(cells.values, mark, lambda text: _amount(text, mark))
    cells.refuse(present(cells.values) & np.isnan(amounts), "is not an amount of money")
    return amounts / 100 if {"cents", "pence"} & set(names.words(cells.column)) else amounts


def currencies_shown(cells: Cells, home: str | None) -> pa.Array:
    """By the sign or code in each cell, else by the one in the header."""
    in_header = re.findall(r"[$€£¥₹]|(?<=[(\[])[A-Z]{3}(?=[)\]])|(?i:(?<=[ _])(?:usd|eur|gbp)$)", cells.column)
    shown = pa.repeat(
        pa.scalar(currency_code(in_header[0], home) if in_header else None, pa.string()), len(cells.values)
    )
    if not pa.types.is_string(cells.values.type) or not characters(cells.values).translate(None, b"0123456789.,-"):
        return shown
    signs = pc.utf8_trim(cells.values, "0123456789.,()+- '\u2212\u202f\u2019")
    return pc.coalesce(per_value(signs, lambda sign: currency_code(sign, home)), shown)


def read_currencies(cells: Cells, home: str | None) -> pa.Array:
    """An unknown code is kept: it may be a token or a unit of the source's own."""
    return per_value(cells.values, lambda text: currency_code(text, home) or text.upper())


@lru_cache(maxsize=1024)
def currency_code(text: str, home: str | None = None) -> str | None:
    text = text.upper()
    if text in _SIGNS:
        codes = _SIGNS[text].split()
        return home if home in codes else codes[0]
    if not re.fullmatch(r"[A-Z]{3}|\d{1,3}", text):
        return None
    import pycountry

    found = pycountry.currencies.get(**{"numeric": text.zfill(3)} if text.isdigit() else {"alpha_3": text})
    return found.alpha_3 if found else None


def _amount(text: str, mark: str | None) -> float | None:
    found = _MONEY.fullmatch(re.sub(r"(?<=[^\W\d])\.(?= ?\d)", " ", text))
    if not found or text.count("(") != text.count(")"):
        return None
    for sign in filter(None, (found["prefix"], found["suffix"])):
        if not currency_code(sign) and sign.upper() not in _SIGNS_OF_NO_ONE_CURRENCY:
            return None
    number = to_number(found["number"], mark)
    is_negative = not {"-", "("}.isdisjoint(found["before"] + found["after"])
    return -number if number and is_negative else number
