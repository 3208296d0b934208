"""Which destinations are abroad, and which cost enough to be worth a fraudster's while."""

import phonenumbers

from scoring.enrich.ranges import Range

# Revenue-share fraud needs a high fee for ending a call, which the holder of the number shares with the caller.
# Large destinations that are merely popular, such as India, Nigeria and the Philippines, are left out on purpose.
HIGH_COST = {
    "small islands with one carrier or a satellite link": (
        "AC CK FK FM IO KI KM MH MV NF NR NU PG PW SB SC SH ST TA TK TL TO TV VU WF WS"
    ),
    "a state gateway or a levy on incoming calls": (
        "BF BI CD CF CG CU DJ DZ ER GA GM GN GQ GW HT KP LR LY MG ML MR MW NE SL SO SS TD TG TN ZW"
    ),
    "European ranges outside the usual price caps, or long resold for revenue sharing": "AL AZ BA BY LV MD ME MK XK",
    "+1 islands, which look domestic to a North American": "AG AI DM GD JM KN LC MS TC VC VG",
    "networks with no country": "+870 +878 +881 +882 +883 +888 +979",
}
HIGH_COST_COUNTRIES = frozenset(" ".join(HIGH_COST.values()).split())

SEPARATE_NATIONS = (1, 7)
"""Other shared calling codes join a country to its own territories, as +44 does Britain and Jersey."""
PLACELESS = ("toll_free", "premium", "personal")
CHEAP_SERVICE_NUMBERS = r"^44(?:84|870)"
"""Britain's banks and helplines. The plan lists them as premium, but at home they cost pence."""


def country_of(destination: Range, home: str | None) -> str | None:
    """A toll-free +1 number is listed under the US, yet it is as much at home in Canada."""
    if home and destination.type in PLACELESS and destination.code == phonenumbers.country_code_for_region(home) == 1:
        return home if destination.country == "US" else destination.country
    return destination.country


def is_abroad(destination: Range, home: str | None) -> bool | None:
    if home is None:
        return True if destination.country and destination.country.startswith("+") else None
    if destination.code != phonenumbers.country_code_for_region(home):
        return True
    return destination.code in SEPARATE_NATIONS and country_of(destination, home) != home


def is_dear(destination: Range, home: str | None) -> bool:
    if destination.type in ("premium", "satellite"):
        return True
    if is_abroad(destination, home) is False:
        return False
    # Personal numbers, such as Britain's 070, are capped at home and charged like premium ones from abroad.
    return destination.country in HIGH_COST_COUNTRIES or (destination.type == "personal" and home is not None)
