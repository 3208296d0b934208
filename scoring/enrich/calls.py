"""A call's other party: its number in one spelling, where it is, and what it costs."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import whole
from scoring.enrich.countries import country_code
from scoring.enrich.dear import CHEAP_SERVICE_NUMBERS, country_of, is_abroad, is_dear
from scoring.enrich.dialling import bare, to_e164
from scoring.enrich.ranges import ranges_of
from scoring.enrich.rates import deck_of
from scoring.reading import Reading
from scoring.texts import matches, only

EXTENSION = r"\d{1,6}|[*#][\d*#]*"


def destinations(records: pa.Table, reading: Reading, rates: pa.Table | None) -> dict[str, pa.Array]:
    home = country_code(reading.region or "")
    written = whole(records["number"])
    outgoing = pc.not_equal(whole(records["direction"]), "in").fill_null(True)
    numbers = bare(written)
    digits = to_e164(numbers, outgoing, home, reading.outside_prefix)
    ranges, places = ranges_of(digits)
    extension = matches(only(digits.is_null(), numbers), EXTENSION)

    kinds = pa.array([each.type for each in ranges], pa.string()).take(places)
    abroad = pa.array([is_abroad(each, home) for each in ranges], pa.bool_()).take(places)
    dear = pa.array([is_dear(each, home) for each in ranges], pa.bool_()).take(places).fill_null(False)
    cheap = pc.and_(pc.match_substring_regex(only(dear, digits), CHEAP_SERVICE_NUMBERS), pc.invert(abroad))
    columns = {
        "number": pc.coalesce(pc.binary_join_element_wise("+", digits, ""), written),
        "country": pa.array([country_of(each, home) for each in ranges], pa.string()).take(places),
        "number_type": only(written.is_valid(), pc.coalesce(kinds, pc.if_else(extension, "extension", "unknown"))),
        "international": pc.if_else(extension, False, abroad),
        "dear": pc.and_not(dear, cheap.fill_null(False)),
        "estimated": pa.repeat(False, len(records)),
    }
    if rates is not None:
        deck = deck_of(rates)
        prices = pa.array(deck.price(digits), from_pandas=True)
        costs = whole(records["cost"])
        minutes = pc.divide(whole(records["duration"]), 60.0)
        estimates = only(pc.and_(outgoing, costs.is_null()), pc.multiply(prices, minutes))
        columns["cost"] = pc.coalesce(costs, estimates)
        columns["estimated"] = estimates.is_valid()
        columns["dear"] = pc.or_(columns["dear"], pc.greater_equal(prices, deck.dear_from).fill_null(False))
    return columns
