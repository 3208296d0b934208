"""Countries, however they are spelled, as ISO codes."""

import unicodedata
from functools import cache

# Calling codes and territories that have numbers of their own but no ISO 3166 entry.
UNLISTED = {
    "AC": "Ascension Island",
    "TA": "Tristan da Cunha",
    "XK": "Kosovo",
    "+800": "International freephone",
    "+808": "International shared-cost numbers",
    "+870": "Inmarsat",
    "+878": "Universal personal numbers",
    "+881": "Satellite networks",
    "+882": "International networks (+882)",
    "+883": "International networks (+883)",
    "+888": "Disaster relief numbers",
    "+979": "International premium numbers",
}

# Where the standard's name is not the one that people use.
EVERYDAY = {
    "BN": "Brunei",
    "BQ": "Caribbean Netherlands",
    "CD": "DR Congo",
    "FK": "Falkland Islands",
    "FM": "Micronesia",
    "MF": "Saint Martin",
    "PS": "Palestine",
    "RU": "Russia",
    "SH": "Saint Helena",
    "SX": "Sint Maarten",
    "VA": "Vatican City",
    "VG": "British Virgin Islands",
    "VI": "US Virgin Islands",
}

ALSO_CALLED = {
    "AE": ("UAE",),
    "CD": ("Democratic Republic of the Congo", "Congo-Kinshasa"),
    "CG": ("Congo Republic", "Congo-Brazzaville"),
    "CI": ("Ivory Coast",),
    "CV": ("Cape Verde",),
    "GB": ("UK", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"),
    "KR": ("Republic of Korea",),
    "MK": ("Macedonia",),
    "MM": ("Burma",),
    "MO": ("Macau",),
    "NL": ("Holland",),
    "SZ": ("Swaziland",),
    "TL": ("East Timor",),
    "TR": ("Turkey",),
}


def country_name(code: str) -> str:
    """The name to show for a country or a non-geographic calling code. An unknown code is its own name."""
    return _names().get(code.upper(), code)


def country_code(spelling: str) -> str | None:
    """The alpha-2 code for a name or any ISO code. What is not understood is kept: it still tells places apart."""
    spelling = spelling.strip()
    if len(spelling) == 2 and spelling.isalpha() and spelling.upper() != "UK":
        return spelling.upper()
    return _codes().get(_letters(spelling.zfill(3) if spelling.isdigit() else spelling), spelling or None)


@cache
def _names() -> dict[str, str]:
    import pycountry

    standard = {each.alpha_2: getattr(each, "common_name", each.name) for each in pycountry.countries}
    return standard | EVERYDAY | UNLISTED


@cache
def _codes() -> dict[str, str]:
    import pycountry

    spellings = [(name, code) for code, name in _names().items()]
    spellings += [(name, code) for code, names in ALSO_CALLED.items() for name in names]
    for each in pycountry.countries:
        official = getattr(each, "official_name", each.name)
        spellings += [(name, each.alpha_2) for name in (each.alpha_2, each.alpha_3, each.numeric, each.name, official)]
    return {_letters(name): code for name, code in spellings}


def _letters(name: str) -> str:
    """Without case, accents, punctuation or the small words that spellings disagree on."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", name.lower()) if each.isalnum() or each in " +")
    words = ["saint" if word == "st" else word for word in plain.split() if word not in ("the", "and")]
    return "".join(words) or plain  # AND is Andorra.
