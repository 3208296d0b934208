"""Takes out what must never be stored: card numbers, and the columns that a source names."""

import hmac
import json
import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import whole
from scoring.read import cards, limits, names
from scoring.read.cards import Place
from scoring.read.containers.rows import distinct_names, text_columns
from scoring.reading import DAMAGE, LINE, Masking, RawTable
from scoring.texts import contains, each_contains, present, rewrite, sizes

WITHHELD = "(withheld: it may hold a dropped or masked column)"

_ANY_TOKEN = re.compile(rf"masked_[a-p]{{20}}|{cards.TOKEN}")
_HEX_AS_LETTERS = str.maketrans("0123456789abcdef", "abcdefghijklmnop")
_JSON_MEMBER = re.compile(r'"(?P<name>(?:[^"\\]|\\.)*)"(?:\s*:\s*(?P<value>"(?:[^"\\]|\\.)*"|[^\s,\[\]{}"]+))?')
_CARD_NAME = re.compile(r"(credit|debit|payment)?card(number|num|no)?|pan|cc(number|num|no)?")
_PHONE_NAME = re.compile(
    r".*(phone|msisdn|imsi|imei|stationid)|tel|mobile|fax|call(er|ee|ed|ing)(id)?|dial+ed|[abc]number"
    r"|src|dst|destination|from|to|other|ani|dnis|cli|clid|cld|did|cnum|device"
)
_IDENTIFIER_NAME = re.compile(r"(unique|linked|call|session|uu|gu|pk|s|icc)?id|sequence|u?epoch|timestamp")


def mask(raw: RawTable, masking: Masking) -> RawTable:
    """Masking a table a second time changes nothing."""
    rows = raw.rows
    headers = text_columns(rows).column_names
    stream = names.stream_shown(headers)
    damaged = present(rows[DAMAGE])
    columns = dict(_undropped(text_columns(rows), masking))
    long = {header: cells for header, cells in columns.items() if (sizes(cells) >= cards.SHORTEST).any()}
    suspects = dict(zip(long, each_contains(list(long.values()), cards.SUSPECT), strict=True))
    kept: list[tuple[str, pa.Array]] = []
    for header, cells in columns.items():
        if header in suspects and suspects[header].any():
            cells = _mask_cards(cells, suspects[header], _place(header, stream), damaged, masking)
        if _is_named(header, masking.mask):
            cells = rewrite(cells, present(cells), partial(_value_token, masking))
        elif masking.drop or masking.mask:
            cells = rewrite(cells, contains(cells, r'^\[.*":'), partial(_mask_json_members, masking))
        kept.append((mask_text(header, masking), cells))
    if kept and damaged.any() and (masking.drop or masking.mask):
        # Nobody can say which part of a damaged row is the secret.
        kept[0] = kept[0][0], pc.if_else(pa.array(damaged), WITHHELD, kept[0][1])
    masked = pa.table(
        [*(cells for _, cells in kept), rows[LINE], rows[DAMAGE]],
        [*distinct_names([header for header, _ in kept]), LINE, DAMAGE],
        metadata=rows.schema.metadata,
    )
    return RawTable(mask_text(raw.name, masking), masked)


def mask_text(text: str, masking: Masking) -> str:
    return cards.replace_cards(text, Place.LOOSE_TEXT, partial(_card_token, masking))


def _undropped(table: pa.Table, masking: Masking) -> Iterator[tuple[str, pa.Array]]:
    for header, cells in zip(table.column_names, map(whole, table.columns), strict=True):
        if not _is_named(header, masking.drop):
            yield header, cells
        elif header.isdigit():
            # The columns of a file with no header are known by their place, so the column itself has to stay.
            yield header, pc.if_else(cells.is_valid(), "", cells)


def _mask_cards(cells: pa.Array, suspects: np.ndarray, place: Place, damaged: np.ndarray, masking: Masking) -> pa.Array:
    if place is Place.IDENTIFIER:
        suspects &= damaged | ~contains(cells, "^[0-9]+$")
    token = partial(_card_token, masking)
    cells = rewrite(cells, suspects & ~damaged, lambda text: cards.replace_cards(text, place, token))
    return rewrite(cells, suspects & damaged, lambda text: mask_text(text, masking))


def _place(header: str, stream: str | None) -> Place:
    words = names.words(header)
    if not words or header.isdigit():
        return Place.UNNAMED
    if any(map(_CARD_NAME.fullmatch, words)) and "sim" not in words:
        return Place.CARD
    if any(map(_PHONE_NAME.fullmatch, words)):
        return Place.PHONE
    is_holder = names.key(header) in names.ACCOUNT.split() or not {"account", "customer"}.isdisjoint(words)
    if stream == "calls" and (is_holder or words[-1] == "number"):
        return Place.PHONE
    if _IDENTIFIER_NAME.fullmatch(words[-1]) and not is_holder:
        return Place.IDENTIFIER
    return Place.OTHER


def _is_named(header: str, chosen: Sequence[str]) -> bool:
    """`pin` also names the nested `card.pin`, and `card` everything inside it."""
    if not chosen:
        return False
    parts = re.sub(r" \(\d+\)$", "", header).split(".", limits.JSON_DEPTH)
    spans = {names.key("".join(parts[start:end])) for end in range(len(parts) + 1) for start in range(end)}
    return any(names.key(name) in spans or name == header for name in chosen)


def _mask_json_members(masking: Masking, text: str) -> str:
    def replace(member: re.Match[str]) -> str:
        name, value = member["name"], member["value"]
        if value and _is_named(name, masking.drop):
            return f'"{name}":null'
        if value and value != "null" and _is_named(name, masking.mask):
            return f'"{name}":' + json.dumps(_value_token(masking, value.strip('"')))
        return member[0]

    return _JSON_MEMBER.sub(replace, text)


def _card_token(masking: Masking, digits: str) -> str:
    return f"card_{_keyed_hash(masking, digits)}_{digits[-4:]}"


def _value_token(masking: Masking, value: str) -> str:
    value = value.strip()
    return value if not value or _ANY_TOKEN.fullmatch(value) else f"masked_{_keyed_hash(masking, value)}"


def _keyed_hash(masking: Masking, value: str) -> str:
    """80 bits, so that no two accounts meet, and in letters, so that it never looks like a number."""
    return hmac.digest(bytes(masking.key), value.encode(), "sha256")[:10].hex().translate(_HEX_AS_LETTERS)
