import gzip
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from fraudui.audit.models import AuditEntry
from fraudui.cases.models import Case
from fraudui.lists.actions import add_entries
from fraudui.lists.models import Entry
from fraudui.lists.values import normalised
from fraudui.store.models import Event
from tests.console.leading import Lead
from tests.pipeline.feeding import feed, open_accounts
from tests.pipeline.weeks import ATTACK, HONEST, VICTIM
from tests.users.cast import with_token

BLOCK = "/api/v1/lists/calls/block/"


def listed(*fields):
    return list(
        Entry.objects.filter(removed_position=None).order_by("pk").values_list(*fields or ["value"], flat=not fields)
    )


def post(body, address=BLOCK, **options):
    return with_token("lead").post(address, body, "text/plain", query_params=options)


@pytest.mark.parametrize(
    ("field", "spellings"),
    [
        (
            "number",
            {
                " +44 (0) 909 879-0001 ": "+449098790001",
                "002224578*": "+2224578*",
                "+2224578xxxx": "+2224578*",
                "22245780000 to 22245780099": "+22245780000-+22245780099",
                **dict.fromkeys(["+22245780099-+22245780000", "+2224578000-+22245780099", "09098790001", "+222"]),
                **dict.fromkeys(["*", "+*", "2.22458E+10", "+1234567890123456", "", "+٢٢٢٤٥٧٨*"]),
            },
        ),
        (
            "ip",
            {
                "203.0.113.7": "203.0.113.7",
                "203.000.113.007": "203.0.113.7",
                "203.0.113.9/24": "203.0.113.0/24",
                "203.0.113.9/32": "203.0.113.9",
                "2001:DB8:0::1": "2001:db8::1",
                "2001:db8::/48": "2001:db8::/48",
                **dict.fromkeys(["0.0.0.0/0", "2001:db8::/64", "203.0.113", "203.0.113.256", "", "example"]),
            },
        ),
        ("asn", {"AS64500": "64500", "064500 Example": "64500", "Example": None}),
        ("merchant", {" Gift cards ": "Gift cards", "a\0b": None, "x" * 256: None}),
    ],
)
def test_values_get_the_spelling_that_events_have_or_none(field, spellings):
    assert dict(zip(spellings, normalised(field, pa.array(spellings)).to_pylist(), strict=True)) == spellings


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("# IRSF\r\n\r\n22245780001\r\n+2526123*\r\n22245780001\r\n", {}, ["+22245780001", "+2526123*"]),
        ("2224578\n2526123", {"prefixes": "true"}, ["+2224578*", "+2526123*"]),
        ("Country;Prefix\nMauritania;2224578\n", {}, ["+2224578*"]),
        ("Range start,Range end\n22245780000,22245780099\n", {}, ["+22245780000-+22245780099"]),
        ("IRSF list\nMarch 2026\n\nNumber;Note\n22245780001;a\n;\n  \n", {}, ["+22245780001"]),
        ("sep=;\n# IRSF\nNumber;Note\n22245780001;a,b\n", {}, ["+22245780001"]),
        ("value\nauth0|1\nauth0|2\n", {"field": "account"}, ["auth0|1", "auth0|2"]),
        ("22245780000,22245780099\nsoon", {"skip_bad": "true"}, ["+22245780000-+22245780099"]),
    ],
)
def test_a_list_file_is_read_as_carriers_write_it(db, text, options, values):
    assert post(gzip.compress(text.encode()), **options).json()["added"] == len(values)
    assert listed() == values


def test_one_bad_line_adds_nothing_and_is_named(db):
    lead = Lead("/lists/").press("Add", {"values": "+2224578*\n\n900*\n+2526123*"})
    assert lead.status == 400 and "Line 3 is not a number such as" in lead.read()
    assert "+2526123*" in lead.read("textarea")
    assert "passed already" in lead.press("Add", {"values": "+2224578*", "expires": "2001-01-01"}).read()
    assert "Line 3: the row has 3 cells" in post("value,note\n+881*,a\n+882*,b,c\n").text
    assert post("+2224578*", field="merchant").status_code == post("").status_code == 400
    assert listed() == []


def test_a_value_is_added_again_only_to_last_longer(db):
    assert post("+2224578*", expires="2900-01-01").json()["added"] == 1
    assert post("+2224578*", expires="2800-01-01").json() == {"added": 0, "repeated": 1, "removed": 0, "skipped": 0}
    assert post("+2224578*").json()["added"] == 1
    assert with_token("lead").get(f"{BLOCK}export/").getvalue() == b"+2224578*\n"


@pytest.mark.parametrize("written", ["2900-03-14", "14/03/2900", "3/14/2900", "14.03.2900", "14 Mar 2900"])
def test_an_expiry_is_read_as_a_spreadsheet_saves_it(db, written):
    assert post(f"value,expires\n+881*,{written}\n+882*,\n").json()["added"] == 2

    end_of_the_day = datetime(2900, 3, 14, 23, 59, 59, 999_999, UTC)
    assert listed("value", "expires") == [("+881*", end_of_the_day), ("+882*", None)]


@pytest.mark.parametrize("written, cause", [("03/04/2900", "the month first"), ("soon", "Line 2")])
def test_an_unclear_expiry_adds_nothing(db, written, cause):
    refusal = post(f"value,expires\n+881*,{written}\n").text

    assert cause in refusal and "--" not in refusal
    assert listed() == []


def test_a_new_edition_replaces_the_old_and_leaves_other_entries(db, tmp_path):
    post("+881*", note="By hand")
    for edition in "+2224578*\n+2526123*", "+2526123*\n+2397777*":
        (tmp_path / "irsf.txt").write_text(edition)
        call_command("lists", "import", tmp_path / "irsf.txt", "--replace")
    assert listed() == ["+881*", "+2526123*", "+2397777*"]
    Lead("/lists/").press("Remove them")
    assert listed() == ["+881*"]
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("lists", "import", tmp_path / "absent.txt")


def test_search_finds_what_covers_a_value_and_pages_go_on(db):
    post("+2224578*\n+22245780000-+22245780099\n+22245780100-+22245780199\n+22245780042\n+2224579*")
    post("203.0.112.0/23\n203.0.114.0/24", field="ip")
    post("\n".join(f"+88160000{place:03}" for place in range(60)))
    client = with_token("lead")

    def found(text):
        return {each["value"] for each in client.get(BLOCK, {"q": text}).json()["results"]}

    assert found("00222 4578 0042") == {"+2224578*", "+22245780000-+22245780099", "+22245780042"}
    assert found("203.0.113.7") == {"203.0.112.0/23"}
    first = client.get(BLOCK, {"q": "+8816"}).json()
    second = client.get(first["next"]).json()
    assert len({each["id"] for each in first["results"] + second["results"]}) == 60 and second["next"] is None
    assert client.delete(f"/api/v1/lists/entries/{first['results'][0]['id']}/").status_code == 204
    assert len(listed()) == 66


@pytest.mark.parametrize("ending", ["txt", "csv", "xlsx"])
def test_an_export_has_no_expired_entry_and_imports_again(db, tmp_path, ending):
    values, options = ["+2224578*", "+22245780000-+22245780099", "+25261234567"], ["--field=number"]
    add_entries("calls", "block", "number", values, None)
    add_entries("calls", "block", "number", ["+881*"], None, expires=datetime(2001, 1, 1, tzinfo=UTC))
    call_command("lists", "export", tmp_path / f"list.{ending}")
    call_command("lists", "import", tmp_path / f"list.{ending}", "--kind=allow", *options)
    assert sorted(value for kind, value in listed("kind", "value") if kind == "allow") == values
    assert AuditEntry.objects.filter(action="list.exported").count() == 1


def test_a_line_break_in_a_name_adds_no_line_to_a_block_list(db):
    add_entries("payments", "block", "merchant", ["Gift cards\nGrocer 1", "Coins"], None)
    assert with_token("lead").get("/api/v1/lists/payments/block/export/").getvalue() == b"Coins\n"


def test_a_card_number_is_listed_as_the_token_that_its_events_have(transactional_db):
    card = "4111111111111111"
    feed([{"account": card, "time": "2019-03-04T10:00:00Z", "amount": 5}], "payments")
    post(card, "/api/v1/lists/payments/allow/", field="account", note=f"Test card {card}")
    ((value, note),) = listed("value", "note")
    assert card not in value + note and value == Event.objects.get().account


def test_imported_lists_reach_scoring(transactional_db):
    feed(HONEST)
    Lead("/lists/").press("Add", {"file": SimpleUploadedFile("irsf.csv", b"prefix\n44909879\n")})
    Lead("/lists/calls/allow/").press("Add", {"field": "account", "values": "0072"})
    feed(ATTACK + [row | {"account": "0072"} for row in ATTACK])
    assert open_accounts() == [VICTIM]
    assert "Matches +44909879* on the high-risk list" in str(Case.objects.get().evidence.last().breakdown)
