"""From numbers as they were dialled or written to E.164, under a source's dialling plan.

Each way of reading a number is a function from digits to E.164 digits, null where it does not apply. The first
reading that applies wins.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import phonenumbers
import pyarrow as pa
import pyarrow.compute as pc
from phonenumbers import PhoneMetadata

from scoring.enrich.ranges import Range, calling_codes, first_four, left_aligned, national_lengths, ranges_of
from scoring.reading import ReadError
from scoring.texts import matches, only, per_value

Reader = Callable[[pa.Array], pa.Array]

E164 = r"[1-9]\d{6,14}"
URI = r"(?i)^(?:[^<]*<)?(?:sips?:|tel:)?([^@;<>]*)(?:[@;>].*)?$"
PUNCTUATION = r"[\s\pZ\p{Pd}\p{Cf}()./]+|#$"
SHORTEST_OUTSIDE = 7
"""Fewer digits are an extension or a short code, except in the smallest countries."""


def bare(numbers: pa.Array) -> pa.Array:
    """Without the URI or punctuation around the digits."""
    dressed = pc.invert(pc.ascii_is_decimal(pc.ascii_ltrim(numbers, "+"))).fill_null(False)
    if not dressed.true_count:
        return numbers
    undressed = numbers.filter(dressed)
    # A column of numbers that has been through floating point ends in ".0".
    for sign, pattern in ((r"[:@<;]", URI), (r"\.0$", r"^(\d+)\.0$")):
        if pc.match_substring_regex(undressed, sign).true_count:
            undressed = pc.replace_substring_regex(undressed, pattern, r"\1")
    return pc.replace_with_mask(numbers, dressed, pc.replace_substring_regex(undressed, PUNCTUATION, ""))


def to_e164(numbers: pa.Array, dialled: pa.Array, region: str | None, outside_prefix: str) -> pa.Array:
    """E.164 digits with no plus for `bare` numbers, or null. Only those `dialled` here can have an outside prefix."""
    numbers = only(matches(numbers, r"\d{4,22}|\d{0,4}\+\d{7,15}"), numbers)
    plan = _plan(region) if region else None
    found = pa.nulls(len(numbers), pa.string())
    if outside_prefix:
        prefixed = pc.and_(dialled, pc.starts_with(numbers, outside_prefix))
        rest = only(prefixed, _without(numbers, len(outside_prefix)))
        found = _first(rest, found, _as_dialled(plan))
    found = _first(numbers, found, [*_as_dialled(plan), *_as_written(plan)])
    if plan is None:
        _refuse_national(numbers.filter(found.is_null()))
    return _drop_trunk_zero(found)


def _plan(region: str) -> PhoneMetadata:
    plan = PhoneMetadata.metadata_for_region(region)
    if plan is None:
        raise ReadError(f"There is no dialling plan for {region!r}. Give --region a two-letter country code, like GB.")
    return plan


def _first(numbers: pa.Array, found: pa.Array, readers: list[Reader]) -> pa.Array:
    for read in readers:
        unread = pc.and_(found.is_null(), numbers.is_valid())
        if not unread.true_count:
            break
        if unread.true_count == len(numbers):
            found = read(numbers)
        else:
            found = pc.replace_with_mask(found, unread, read(numbers.filter(unread)))
    return found


def _as_dialled(plan: PhoneMetadata | None) -> list[Reader]:
    """What would connect if it were dialled on an outside line."""
    if plan is None:
        return [_after_plus]
    return [_after_plus, *(partial(read, plan) for read in (_after_exit_code, _national, _by_local_rules))]


def _as_written(plan: PhoneMetadata | None) -> list[Reader]:
    """What switches and spreadsheets leave of a number: no plus, or no leading zero. The likelier reading first."""
    if plan is None:
        return [partial(_allocated_abroad, 11), partial(_possible_abroad, 12)]
    return [
        partial(_with_home_code, plan),
        partial(_surely_national, plan),
        partial(_allocated_abroad, 9),
        partial(_without_trunk_prefix, plan),
        partial(_possible_abroad, 11),
    ]


def _after_plus(numbers: pa.Array) -> pa.Array:
    return only(matches(numbers, rf"\+{E164}"), _without(numbers, 1))


def _after_exit_code(plan: PhoneMetadata, numbers: pa.Array) -> pa.Array:
    abroad = only(matches(numbers, f"(?:{plan.international_prefix}){E164}"), numbers)
    rest = pc.replace_substring_regex(abroad, f"^(?:{plan.international_prefix})", "", max_replacements=1)
    return only(matches(rest, E164), rest)


def _national(plan: PhoneMetadata, numbers: pa.Array) -> pa.Array:
    trunk = plan.national_prefix
    if not trunk:
        home = _at_home(plan, _well_formed(plan, numbers, _shortest(plan)))
        # Eleven digits are as likely to be another country's number with its plus left off.
        return only(pc.or_(_shorter_than(numbers, 11), _where(home, lambda each: each.allocated)), home)
    lengths = [length for length in national_lengths(plan) if length + len(trunk) >= _shortest(plan)]
    rest = "|".join(rf"[1-9]\d{{{length - 1}}}" for length in lengths)
    national = only(matches(numbers, f"{trunk}(?:{rest})"), _without(numbers, len(trunk)))
    if plan.country_code == 1:
        national = pc.coalesce(national, only(matches(numbers, r"[2-9]\d{9}"), numbers))
    return _at_home(plan, national)


def _by_local_rules(plan: PhoneMetadata, numbers: pa.Array) -> pa.Array:
    """Carrier selection codes, Argentina's 15 and island numbers with no area code: rare, so left to the library."""
    if plan.national_prefix_for_parsing == plan.national_prefix:
        return pa.nulls(len(numbers), pa.string())

    def parse(number: str) -> str | None:
        try:
            parsed = phonenumbers.parse(number, plan.id)
        except phonenumbers.NumberParseException:
            return None
        digits = phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)[1:]
        rewritten = digits not in (number, f"{plan.country_code}{number}")
        return digits if rewritten and len(digits) <= 15 and phonenumbers.is_valid_number(parsed) else None

    affected = pc.match_substring_regex(numbers, f"^(?:{plan.national_prefix_for_parsing})")
    return per_value(only(pc.and_(affected, matches(numbers, r"\d{6,}")), numbers), parse)


def _with_home_code(plan: PhoneMetadata, numbers: pa.Array) -> pa.Array:
    return _allocated_abroad(9, only(pc.starts_with(numbers, str(plan.country_code)), numbers))


def _surely_national(plan: PhoneMetadata, numbers: pa.Array) -> pa.Array:
    """London's 020 3123 4567 without its zero is also a number in Alexandria. Home is the likelier."""
    home = _without_trunk_prefix(plan, numbers)
    return only(pc.or_(_shorter_than(numbers, 11), _where(home, lambda each: each.type == "mobile")), home)


def _without_trunk_prefix(plan: PhoneMetadata, numbers: pa.Array) -> pa.Array:
    # Anything shorter than a mobile number may be a local one, whose area code cannot be known.
    return _at_home(plan, _well_formed(plan, numbers, max(_mobile_length(plan), _shortest(plan))))


def _allocated_abroad(shortest: int, numbers: pa.Array) -> pa.Array:
    numbers = _possible_abroad(shortest, numbers)
    return only(_where(numbers, lambda each: each.allocated), numbers)


def _possible_abroad(shortest: int, numbers: pa.Array) -> pa.Array:
    numbers = only(matches(numbers, rf"[1-9]\d{{{shortest - 1},14}}"), numbers)
    padded, lengths = left_aligned(numbers)
    return only(calling_codes().possible[first_four(padded), lengths], numbers)


def _drop_trunk_zero(digits: pa.Array) -> pa.Array:
    codes = calling_codes()
    heads = first_four(left_aligned(digits)[0])
    for size in np.unique(codes.code_length[heads[codes.drops_zero[heads]]]).tolist():
        stray = codes.drops_zero[heads] & (codes.code_length[heads] == size)
        digits = pc.if_else(stray, pc.binary_replace_slice(digits, size, size + 1, ""), digits)
    return digits


def _refuse_national(unread: pa.Array) -> None:
    national = unread.filter(matches(unread, rf"\d{{{SHORTEST_OUTSIDE},15}}|0\d{{15,17}}"))
    if len(national):
        raise ReadError(
            f"Numbers such as {national[0]} depend on the country they were dialled in. "
            "Name it with --region CC, for example --region GB."
        )


def _well_formed(plan: PhoneMetadata, numbers: pa.Array, shortest: int) -> pa.Array:
    shape = plan.general_desc.national_number_pattern if plan.general_desc else None
    return only(pc.and_not(matches(numbers, shape or ""), _shorter_than(numbers, shortest)), numbers)


def _at_home(plan: PhoneMetadata, national: pa.Array) -> pa.Array:
    digits = pc.binary_join_element_wise(str(plan.country_code), national, "")
    return only(_shorter_than(digits, 16), digits)


def _where(digits: pa.Array, test: Callable[[Range], bool]) -> pa.Array:
    ranges, places = ranges_of(digits)
    return pa.array([test(each) for each in ranges], pa.bool_()).take(places).fill_null(False)


def _mobile_length(plan: PhoneMetadata) -> int:
    return min(plan.mobile.possible_length if plan.mobile else (), default=SHORTEST_OUTSIDE)


def _shortest(plan: PhoneMetadata) -> int:
    return min(SHORTEST_OUTSIDE, _mobile_length(plan))


def _shorter_than(numbers: pa.Array, length: int) -> pa.Array:
    return pc.less(pc.binary_length(numbers), length)


def _without(numbers: pa.Array, count: int) -> pa.Array:
    return pc.binary_replace_slice(numbers, 0, count, "")
