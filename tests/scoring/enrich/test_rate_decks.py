import random

import pyarrow as pa


def deck(prices):
    return pa.table({"prefix": list(prices), "price": list(prices.values())})


def test_only_outgoing_calls_with_no_cost_are_estimated(enriched):
    calls = {
        "number": ["+447400123456"] * 4 + ["+33612345678", "100"],
        "direction": ["out", None, "in", "out", "out", "out"],
        "cost": [None, None, None, 0.0, None, None],
        "duration": [90.0] * 6,
    }
    columns = enriched(calls, rates=deck({"1": 0.01, "44": 0.25, "447": 0.5}))
    assert columns["cost"] == [0.75, 0.75, None, 0.0, None, None]
    assert columns["estimated"] == [True, True, False, False, False, False]


def test_the_longest_prefix_wins_in_any_deck(enriched):
    chance = random.Random(4)
    for _ in range(3):
        prices = {"33" + "".join(chance.choices("019", k=chance.randint(1, 6))): chance.random() for _ in range(80)}
        numbers = ["33" + chance.choice("129") + "".join(chance.choices("019", k=8)) for _ in range(300)]
        expected = [prices.get(max(filter(each.startswith, prices), key=len, default="")) for each in numbers]
        calls = {"number": [f"+{each}" for each in numbers], "duration": [60.0] * len(numbers)}
        assert enriched(calls, rates=deck(prices))["cost"] == expected


def test_a_price_far_above_the_decks_ordinary_ones_is_dear(enriched):
    # So many cheap prefixes in one country must not make every other country look dear.
    prices = {f"1{area}": 0.001 for area in range(200, 999)}
    prices |= {"33": 0.02, "336": 0.06, "34": 0.02, "39": 0.03, "49": 0.02, "41": 0.02, "4177": 0.9}
    columns = enriched({"number": ["+33612345678", "+41771234567"]}, rates=deck(prices), region="US")
    assert columns["dear"] == [False, True]


def test_an_empty_deck_prices_nothing(enriched):
    empty = deck({"44": 0.1}).slice(0, 0)
    assert enriched({"number": ["+447400123456"], "duration": [60.0]}, rates=empty)["cost"] == [None]
