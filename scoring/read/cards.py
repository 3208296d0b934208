"""Finds full card numbers in text.

One number in ten passes the Luhn check by chance, so length, issuer and the place where the number stands all count.
The other rows never do: a value is treated the same in a file of millions and in a request of one.
"""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto


class Place(Enum):
    """What a column's name says about the long numbers in it."""

    CARD = auto()
    PHONE = auto()
    IDENTIFIER = auto()
    UNNAMED = auto()
    """A column of a file with no header, which is nearly always a switch's."""
    OTHER = auto()
    LOOSE_TEXT = auto()
    """Not a cell at all: a damaged row, a column's name, a message."""


SHORTEST = 13
LONGEST_PHONE_NUMBER = 15
_GAP = "(?:[ \u00a0\u202f\u2011\u2013-]{1,3}|%20)"

_QUANTITY = "([2-68][0-9]{0,2}(?:[,.'\u2019][0-9]{3}){4,6}|[2-68][0-9]{12,18})(?:[.,]00?)?"
_POWER = r"([2-68][.,][0-9]{5})([0-9]{4,})([eE]\+?(1[2-8]))"

SUSPECT = (
    rf"(?:^|[^0-9+]|%[23].)[2-68](?:{_GAP}?[0-9]){{12}}|\+[2-6](?:{_GAP}?[0-9]){{15}}|^ *(?:{_QUANTITY}|{_POWER}) *$"
)
"""A quick test, for Arrow, that every text with a card in it passes."""

TOKEN = r"card_[a-p]{20}_[0-9]{4}"

_RUN = re.compile(
    # Tokens, hashes, UUIDs and percent escapes are matched only so that their digits are passed over.
    rf"{TOKEN}|%[23][0-9A-F]|\b(?=[0-9]*[a-fA-F])(?:[0-9a-fA-F]{{32,}}|[A-Z]{{2}}[0-9a-f]{{32}})\b"
    r"|\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b"
    rf"|(?P<run>[0-9]+(?:{_GAP}[0-9]+)*)"
)
_GROUP = re.compile(r"%20|([0-9]+)")
_FRACTION = re.compile(r"-?[0-9]{1,6}[.,][0-9]{13,17}(?:[eE][-+]?[0-9]+)?")
_PROSE = re.compile(r"[A-Za-z]{2} +\w")
_CARD_WORD = re.compile(r"\b(?:card|(?:visa|amex|diners|pan|cc)\b)", re.IGNORECASE)
_PHONE_WORD = re.compile(r"(?:\+|\b00 ?|\b011 ?|(?:imsi|imei|msisdn|sips?|tel)\W{1,4}|/)$", re.IGNORECASE)
_ISSUERS = (
    (re.compile("4"), (13, 16, 19)),  # Visa
    (re.compile("5[1-5]|222[1-9]|22[3-9]|2[3-6]|27[01]|2720"), (16,)),  # Mastercard
    (re.compile("3[47]"), (15,)),  # American Express
    (re.compile("30[0-5]|3095|3[689]"), (14, 16)),  # Diners Club
    (re.compile("352[89]|35[3-8]|220[0-4]"), (16, 17, 18, 19)),  # JCB, Mir
    (re.compile("6011|62|64[4-9]|65"), (16, 17, 18, 19)),  # Discover, UnionPay
    (re.compile("50(18|20|38)|5893|6304|6759|676[1-3]"), (16, 18, 19)),  # Maestro
    (re.compile("50[68]|5019|60|63[6-9]"), (16,)),  # RuPay, Verve, Dankort, Elo
)
_SHORT_CARD_GROUPS = ([4, 6, 5], [4, 6, 4], [4, 4, 4, 3], [4, 4, 4, 2], [4, 4, 4, 1])
_DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")


def replace_cards(text: str, place: Place, token: Callable[[str], str]) -> str:
    if place is Place.IDENTIFIER and text.strip().isdigit():
        return text
    if place is not Place.IDENTIFIER and (number := _as_a_number(text.strip(), place, token)):
        return number
    if place is not Place.LOOSE_TEXT and _FRACTION.fullmatch(text.strip()):
        return text
    if place is Place.PHONE and _PROSE.search(text):
        place = Place.OTHER
    pieces, done, quotes = [], 0, 0
    for start, end, digits in _cards(text, place):
        before = text[done:start]
        quotes += re.sub(r"\\.", "", before).count('"')
        # A card that was a bare JSON number needs quotes, or the text around it would no longer be JSON.
        is_bare_json = text[0] in "[{" and quotes % 2 == 0
        pieces += [before, f'"{token(digits)}"' if is_bare_json else token(digits)]
        done = end
    return "".join(pieces) + text[done:]


def _as_a_number(text: str, place: Place, token: Callable[[str], str]) -> str | None:
    """For a card that a spreadsheet or a script took for a quantity."""
    if quantity := re.fullmatch(_QUANTITY, text):
        digits = re.sub(r"\D", "", quantity[1])
        return token(digits) if _is_card([digits], "", place) else None
    if power := re.fullmatch(_POWER, text):
        digits, length = re.sub(r"\D", "", power[1] + power[2]), int(power[4]) + 1
        if len(digits) == length and _is_card([digits], "", place):
            return token(digits)
        # The check digit would give back the one digit that was lost.
        if place is Place.CARD or length > LONGEST_PHONE_NUMBER:
            return power[1] + power[3]
    return None


def _cards(text: str, place: Place) -> Iterator[tuple[int, int, str]]:
    for run in _RUN.finditer(text):
        if len(run["run"] or "") < SHORTEST:
            continue
        groups = [group for group in _GROUP.finditer(text, *run.span()) if group[1]]
        done = 0
        for first, last in _stretches([len(group[0]) for group in groups]):
            start, end = groups[first].start(), groups[last].end()
            parts = [group[0] for group in groups[first : last + 1]]
            if start >= done and _is_card(parts, text[max(0, start - 24) : start], place):
                yield start, end, "".join(parts)
                done = end


def _stretches(sizes: list[int]) -> Iterator[tuple[int, int]]:
    """The groups of digits that may be one card, since a date or a security code often stands next to it."""
    for first in range(len(sizes)):
        if first and sizes[first] < 4:
            continue
        found = []
        for last in range(first, min(first + 19, len(sizes))):
            part = sizes[first : last + 1]
            if sum(part) > 19:
                break
            if sum(part) >= SHORTEST and (len(part) == len(sizes) or (part[0] >= 4 and min(part) >= 3)):
                found.append((abs(sum(part) - 16), last))
        yield from ((first, last) for _, last in sorted(found))


def _is_card(groups: list[str], before: str, place: Place) -> bool:
    digits = "".join(groups)
    if not _passes_luhn(digits):
        return False
    if place is Place.CARD:
        return digits[0] in "234568" and not (before.endswith("+") and len(digits) <= LONGEST_PHONE_NUMBER)
    if not any(len(digits) in lengths and prefix.match(digits) for prefix, lengths in _ISSUERS):
        return False
    if len(digits) > LONGEST_PHONE_NUMBER:
        return True
    if before.endswith("+"):
        return False
    if [len(group) for group in groups] in _SHORT_CARD_GROUPS or _CARD_WORD.search(before):
        return True
    if place is Place.PHONE or _PHONE_WORD.search(before) or (place is Place.UNNAMED and len(digits) < 15):
        return False
    return not _could_be_dialled(digits)


def _passes_luhn(digits: str) -> bool:
    code = digits.encode()
    return (sum(code[-1::-2]) + sum(code[-2::-2].translate(_DOUBLED)) - ord("0") * len(code)) % 10 == 0


def _could_be_dialled(digits: str) -> bool:
    import phonenumbers

    try:
        number = phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return False
    # Thirteen-digit Visa cards are no longer issued, while German and Austrian numbers of that length are common.
    return phonenumbers.is_possible_number(number) if len(digits) == 13 else phonenumbers.is_valid_number(number)
