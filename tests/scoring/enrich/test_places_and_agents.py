import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from scoring.reading import ReadError
from scoring.streams import LOGINS, PAYMENTS

FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:{0}.0) Gecko/20100101 Firefox/{0}.0"


def geoip_file(path, entry):
    writer = MMDBWriter()
    writer.insert_network(IPSet(["203.0.113.0/24"]), entry)
    writer.to_db_file(str(path))
    return path


@pytest.fixture
def files(tmp_path):
    return [
        geoip_file(tmp_path / "networks.mmdb", {"autonomous_system_number": 64500}),
        geoip_file(tmp_path / "countries.mmdb", {"country": {"iso_code": "NZ"}}),
    ]


def test_a_browser_that_updates_itself_stays_the_same(enriched):
    agents = [FIREFOX.format(127), FIREFOX.format(128), "Firefox 128.0.0 / Windows 10", "???", None]
    columns = enriched({"user_agent": agents}, LOGINS)
    assert columns["browser"] == ["Firefox"] * 3 + [None] * 2
    assert columns["system"] == ["Windows"] * 3 + [None] * 2


def test_an_address_has_one_spelling(enriched):
    fours = ["203.0.113.7", "203.000.113.007", "203.0.113.7:5060", "::ffff:203.0.113.7", "203.0.113.7, 10.0.0.1"]
    sixes = ["2001:DB8:0:0:0:0:0:1", "[2001:db8::1]:443"]
    columns = enriched({"ip": [*fours, *sixes, "a-hash", None]}, LOGINS)
    assert columns["ip"] == ["203.0.113.7"] * 5 + ["2001:db8::1"] * 2 + ["a-hash", None]


def test_a_network_is_plain_digits(enriched):
    columns = enriched({"asn": ["64500", "AS64500", "as64500 Example Ltd", "0"]}, LOGINS)
    assert columns["asn"] == ["64500", "64500", "64500", None]


def test_geoip_files_fill_only_what_a_login_lacks(enriched, files):
    logins = {
        "ip": ["203.0.113.7", "203.0.113.7", "198.51.100.1", "2001:db8::1", "a-hash"],
        "country": [None, "France", None, None, None],
    }
    columns = enriched(logins, LOGINS, geoip_files=files)
    assert columns["asn"] == ["64500", "64500", None, None, None]
    assert columns["country"] == ["NZ", "FR", None, None, None]


def test_a_call_gets_its_origin_from_its_address(enriched, files):
    assert enriched({"ip": ["203.0.113.7:5060"]}, geoip_files=files)["origin"] == ["NZ"]


def test_a_file_with_flat_keys_is_understood(enriched, tmp_path):
    file = geoip_file(tmp_path / "flat.mmdb", {"asn": "AS64501", "country": "Kenya", "country_code": "KE"})
    columns = enriched({"ip": ["203.0.113.7"]}, LOGINS, geoip_files=[file])
    assert (columns["asn"], columns["country"]) == (["64501"], ["KE"])


@pytest.mark.parametrize("content", [None, b"", b"not a database"])
def test_a_missing_or_damaged_geoip_file_is_named(enriched, tmp_path, content):
    file = tmp_path / "broken.mmdb"
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(ReadError, match=r"broken\.mmdb"):
        enriched({"ip": ["203.0.113.7"]}, LOGINS, geoip_files=[file])


def test_countries_become_iso_codes(enriched):
    payments = {
        "country": ["gb", "GBR", "UK", "United Kingdom", "826", "Cote d'Ivoire", "St. Kitts & Nevis", "Narnia"],
    }
    columns = enriched(payments, PAYMENTS)
    assert columns["country"] == ["GB"] * 5 + ["CI", "KN", "Narnia"]
