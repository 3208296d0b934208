"""Amounts and risks as people say them."""

import math

CURRENCY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}


def money_in_words(amount: float, currency: str | None) -> str:
    digits = f"{abs(amount):,.0f}" if abs(amount) >= 1000 else f"{abs(amount):,.2f}"
    minus = "-" if amount < 0 else ""
    sign = CURRENCY_SIGNS.get(currency or "", currency or "")
    return f"{minus}{digits} {sign}" if sign.isalpha() else f"{minus}{sign}{digits}"


def duration_in_words(seconds: float) -> str:
    if seconds < 59.5:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    if not hours:
        return f"{minutes} min"
    return f"{hours:,} h {minutes} min" if minutes and hours < 10 else f"{round(seconds / 3600):,} h"


def amount_in_words(value: float, unit: str | None, currency: str | None) -> str:
    if unit == "money":
        return money_in_words(value, currency)
    return duration_in_words(value) if unit == "seconds" else f"{value:,.0f}"


def risk_in_words(risk: float) -> str:
    """99.98 is "top 0.02%". Past one in a million, the rank is extrapolated and more digits would mislead."""
    share = max(100 - risk, 0.0001)
    decimals = max(0, -math.floor(math.log10(share)))
    return f"top {round(share, decimals):g}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number_in_words(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{round(number, 2):.3g}"
