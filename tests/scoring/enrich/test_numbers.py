import random

import phonenumbers
import pytest
from phonenumbers import PhoneNumberFormat, PhoneNumberType

from scoring.enrich import country_name
from scoring.reading import ReadError

LONDON = "+442079460123"
LIBRARY_TYPES = {
    PhoneNumberType.FIXED_LINE: "fixed",
    PhoneNumberType.MOBILE: "mobile",
    PhoneNumberType.FIXED_LINE_OR_MOBILE: "fixed_or_mobile",
    PhoneNumberType.TOLL_FREE: "toll_free",
    PhoneNumberType.PREMIUM_RATE: "premium",
    PhoneNumberType.SHARED_COST: "shared_cost",
    PhoneNumberType.VOIP: "voip",
    PhoneNumberType.PERSONAL_NUMBER: "personal",
    PhoneNumberType.PAGER: "pager",
    PhoneNumberType.UAN: "corporate",
    PhoneNumberType.VOICEMAIL: "voicemail",
}


@pytest.fixture
def described(enriched):
    def run(number, region, *fields, **reading):
        columns = enriched({"number": [number]}, region=region, **reading)
        return tuple(columns[field][0] for field in fields)

    return run


def random_valid_numbers(region, chance, tries):
    """Each type's example number with a random tail of random length."""
    examples = filter(None, (phonenumbers.example_number_for_type(region, kind) for kind in LIBRARY_TYPES))
    for example in examples:
        digits = phonenumbers.national_significant_number(example)
        for _ in range(tries):
            head = digits[: chance.randint(1, 3)]
            tail = "".join(chance.choices("0123456789", k=len(digits) - len(head)))
            number = phonenumbers.parse(f"+{example.country_code}{head}{tail}")
            if phonenumbers.is_valid_number(number) and len(digits) > 6:
                yield number


@pytest.mark.parametrize(
    ("written", "region", "prefix"),
    [
        ("+442079460123", None, ""),
        ("442079460123", None, ""),
        ("00442079460123", "DE", ""),
        ("000442079460123", "DE", "0"),
        ("442079460123", "DE", ""),
        ("011442079460123", "US", ""),
        ("9011442079460123#", "US", "9"),
        ("442079460123", "US", "9"),
        ("0011442079460123", "AU", ""),
        ("810442079460123", "RU", ""),
        ("020 7946-0123", "gb", ""),
        ("(020) 7946 0123", "UK", ""),
        ("902079460123", "GB", "9"),
        ("02079460123", "GB", "9"),
        ("2079460123", "GB", ""),
        ("442079460123.0", "GB", ""),
        ("+44 (0)20\N{NO-BREAK SPACE}7946 0123", "FR", ""),
        ("tel:+44-20-7946-0123;ext=4", "FR", ""),
        ('"Desk" <sip:02079460123@pbx.example.com:5060>', "GB", ""),
    ],
)
def test_one_number_has_one_spelling_under_every_plan(described, written, region, prefix):
    assert described(written, region, "number", "country", outside_prefix=prefix) == (LONDON, "GB")


@pytest.mark.parametrize(
    ("written", "region", "expected"),
    [
        ("18765550123", "US", ("JM", True, True)),
        ("14734400123", "US", ("GD", True, True)),
        ("01185512345678", "US", ("KH", True, False)),
        ("18552340123", "US", ("US", False, False)),
        ("18552340123", "CA", ("CA", False, False)),
        ("14165550123", "US", ("CA", True, False)),
        ("07624123456", "GB", ("IM", False, False)),
        ("08451234567", "GB", ("GB", False, False)),
        ("00448451234567", "FR", ("GB", True, True)),
        ("07012345678", "GB", ("GB", False, False)),
        ("00447012345678", "FR", ("GB", True, True)),
        ("0088216123456", "GB", ("+882", True, True)),
        ("+252612345678", "GB", ("SO", True, True)),
        ("+252612345678", "SO", ("SO", False, False)),
        ("+252612345678", None, ("SO", None, True)),
        ("+33612345678", None, ("FR", None, False)),
    ],
)
def test_a_destination_is_abroad_and_dear_as_seen_from_home(described, written, region, expected):
    assert described(written, region, "country", "international", "dear") == expected


@pytest.mark.parametrize(
    ("written", "region"), [("09991234567", "GB"), ("19001230123", "US"), ("+4487112345671", "FR")]
)
def test_an_unallocated_or_padded_number_in_a_premium_range_is_premium(described, written, region):
    assert not phonenumbers.is_valid_number(phonenumbers.parse(written, region))
    assert described(written, region, "number_type", "dear") == ("premium", True)


def test_an_unallocated_number_is_still_normalised(described):
    assert described("07700900123", "GB", "number", "number_type") == ("+447700900123", "unknown")


@pytest.mark.parametrize("region", [None, "GB", "US", "DE", "IT"])
def test_what_is_no_outside_number_stays_as_it_is(enriched, region):
    written = [
        "100",
        "0042",
        "911",
        "*97",
        "s",
        "anonymous",
        "9f86d081884c",
        "client:ann",
        "12345678901234567890",
        None,
    ]
    columns = enriched({"number": written}, region=region, outside_prefix="9")
    assert columns["number"] == written
    assert columns["number_type"] == ["extension"] * 4 + ["unknown"] * 5 + [None]
    assert not any(columns["dear"] + columns["international"] + columns["country"])


def test_a_prefix_is_stripped_only_where_the_rest_can_be_dialled(described):
    assert described("9175550123", "US", "number", outside_prefix="9") == ("+19175550123",)
    assert described("99175550123", "US", "number", outside_prefix="9") == ("+19175550123",)


def test_an_incoming_number_carries_no_outside_prefix(enriched):
    columns = enriched({"number": ["0033612345678"] * 2, "direction": ["in", "out"]}, region="DE", outside_prefix="0")
    assert columns["number"] == ["+33612345678", "+4933612345678"]


@pytest.mark.parametrize(
    ("written", "region", "expected"),
    [
        ("0111523456789", "AR", "+5491123456789"),
        ("02111987654321", "BR", "+5511987654321"),
        ("4400123", "GD", "+14734400123"),
    ],
)
def test_a_plan_with_rules_of_its_own_is_followed(described, written, region, expected):
    assert described(written, region, "number") == (expected,)


@pytest.mark.parametrize("written", ["02079460123", "2125550123", "00442079460123"])
def test_a_national_number_needs_a_region(enriched, written):
    with pytest.raises(ReadError, match=f"{written}.*--region CC"):
        enriched({"number": [LONDON, written]})


def test_an_unknown_region_is_refused(enriched):
    with pytest.raises(ReadError, match="--region"):
        enriched({"number": [LONDON]}, region="Atlantis")


def test_countries_and_types_agree_with_the_library(enriched):
    chance = random.Random(1)
    regions = sorted(phonenumbers.SUPPORTED_REGIONS)
    numbers = [number for region in regions for number in random_valid_numbers(region, chance, 6)]
    columns = enriched({"number": [phonenumbers.format_number(each, PhoneNumberFormat.E164) for each in numbers]})
    expected = [
        (phonenumbers.region_code_for_number(each), LIBRARY_TYPES[phonenumbers.number_type(each)]) for each in numbers
    ]
    agreed = sum(
        ours == theirs
        for ours, theirs in zip(zip(columns["country"], columns["number_type"], strict=True), expected, strict=True)
    )
    # A few plans divide ranges more finely than the digits that are looked at.
    assert len(numbers) > 3000
    assert agreed / len(numbers) > 0.995


@pytest.mark.parametrize("home", ["GB", "US", "DE", "FR", "IT", "ES", "AU", "IN", "RU", "ZA", "MX", "HU", "JP"])
def test_numbers_as_the_library_would_dial_them_come_back(enriched, home):
    chance = random.Random(2)
    regions = [home, *chance.sample(sorted(phonenumbers.SUPPORTED_REGIONS), 20)]
    numbers = [number for region in regions for number in random_valid_numbers(region, chance, 5)]
    # The library writes German pagers with no trunk prefix, which nobody could dial.
    numbers = [each for each in numbers if phonenumbers.number_type(each) != PhoneNumberType.PAGER]
    dialled = [phonenumbers.format_out_of_country_calling_number(each, home).replace("~", "") for each in numbers]
    expected = [phonenumbers.format_number(each, PhoneNumberFormat.E164) for each in numbers]
    assert enriched({"number": dialled}, region=home)["number"] == expected


def test_the_rest_of_the_batch_makes_no_difference(enriched):
    chance = random.Random(3)
    starts = ["", "0", "00", "9", "90", "+", "44", "+440", "1", "(0"]
    written = [chance.choice(starts) + str(chance.randrange(10 ** chance.randint(2, 14))) for _ in range(200)]
    together = enriched({"number": written}, region="GB", outside_prefix="9")
    for place, number in enumerate(written):
        alone = enriched({"number": [number]}, region="GB", outside_prefix="9")
        assert alone == {name: [column[place]] for name, column in together.items()}


def test_countries_have_everyday_names():
    names = [country_name(code) for code in ("SO", "kr", "RU", "XK", "+870", "??")]
    assert names == ["Somalia", "South Korea", "Russia", "Kosovo", "Inmarsat", "??"]
