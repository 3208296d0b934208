import pytest

from fraudui.store.models import LogEntry, SegmentState
from fraudui.tuning.models import Version
from fraudui.tuning.queries import drafted_choices, live_choices
from scoring.rules import Clause, Rule
from scoring.version import Settings
from tests.console.leading import Lead

pytestmark = pytest.mark.django_db

SAVE = "Save to draft"
WEIGHTS, STAFF, QUEUE = "/tuning/logins/", "/tuning/logins/?segment=staff", "/tuning/logins/queue/"
SEGMENTS, RULES = "/tuning/logins/segments/", "/tuning/logins/rules/"


@pytest.fixture(autouse=True)
def staff(db):
    SegmentState.objects.create(stream="logins", segment="staff", state=b"")


def drafted():
    return drafted_choices("logins").settings


def add(lead, name, field="country", comparison="is", value="BR", **more):
    return lead.press(SAVE, {"name": name, "Field 1": field, "Comparison 1": comparison, "Value 1": value, **more})


def test_edits_collect_in_the_draft_until_they_are_published_with_their_differences():
    lead = Lead(STAFF).press(SAVE, {"Failures weight": "4", "Attempts floor": "2", "cut": "99.99"})
    lead.open(QUEUE).press(SAVE, {"cut": "99.5", "attenuation": "25", "share_links": "0.4", "blend": "rank-sum"})
    assert "7 changes" in lead.read("#draft")
    assert live_choices("logins").settings == Settings() and not LogEntry.objects.exists()

    lead.press("Publish", {"note": "Shared desks"})
    version = Version.objects.get()
    assert version.chosen == Settings(
        weights={"staff": {"failures": 4}},
        floors={"staff": {"count": 2}},
        segment_cuts={"staff": 99.99},
        **{"cut": 99.5, "attenuation": 0.25, "shares": {"links": 0.4}, "blend": "rank-sum"},
    )
    assert (version.author.username, version.note) == ("lead", "Shared desks")
    assert list(LogEntry.objects.values_list("stream", "kind", "subject")) == [("logins", "version", version.pk)]
    assert "Queue cut 99.9 → 99.5" in lead.read("#versions") and "Attenuation 50% → 25%" in lead.read("#versions")
    assert "No edits yet" in lead.read("#draft")


@pytest.mark.parametrize("address", [WEIGHTS, STAFF, QUEUE])
def test_saving_a_form_as_it_is_changes_nothing(address):
    assert Lead(address).press(SAVE).status == 200
    assert drafted() == Settings()


@pytest.mark.parametrize(
    ("address", "changes"),
    [
        *((STAFF, {"Attempts weight": bad}) for bad in ("nan", "inf", "-1", "10.1", "many")),
        (STAFF, {"Attempts floor": "0"}),
        *((QUEUE, {"cut": bad}) for bad in ("89.9", "100", "")),
    ],
    ids=str,
)
def test_a_value_out_of_range_is_not_saved(address, changes):
    lead = Lead(address).press(SAVE, changes)
    assert lead.status == 400 and "Enter a number from" in lead.read()
    assert drafted() == Settings()


@pytest.mark.parametrize(("address", "prefix"), [(WEIGHTS, "weight_"), (STAFF, "weight_"), (QUEUE, "share_")])
def test_all_zeros_are_refused(address, prefix):
    lead = Lead(address)
    lead.press(SAVE, {field["name"]: "0" for field in lead.soup.select(f"input[name^={prefix}]")})
    assert lead.status == 400 and "at least one" in lead.read()
    assert drafted() == Settings()


@pytest.mark.parametrize("button", [SAVE, "Publish", "Discard"])
def test_nobody_acts_on_a_draft_that_they_have_not_seen(button):
    lead = Lead(QUEUE).press(SAVE, {"cut": "99"})
    Lead(QUEUE, "admin").press(SAVE, {"cut": "98"})
    assert "changed while this page was open" in lead.press(button).read()
    assert drafted().cut == 98 and not Version.objects.exists()


def test_rolling_back_restores_a_version_with_its_ranks_and_keeps_the_draft():
    lead = Lead(QUEUE).press(SAVE, {"cut": "99"}).press("Publish")
    Version.objects.update(reference={"account_days": 12345})
    first = Version.objects.get()
    lead.open(QUEUE).press(SAVE, {"cut": "98"}).press("Publish")
    lead.open(STAFF).press(SAVE, {"Failures weight": "4"})
    lead.open("/tuning/logins/versions/").press(f"Roll back to version {first.pk}")

    copy = Version.objects.latest("pk")
    assert (copy.settings, copy.reference) == (first.settings, first.reference)
    assert copy.changes == [["Queue cut", "98", "99"]] and Version.objects.count() == 3
    assert drafted() == Settings(cut=99, weights={"staff": {"failures": 4}})


def test_a_segment_keeps_its_weights_when_it_is_renamed_and_can_be_moved_and_removed():
    lead = add(add(Lead(SEGMENTS), "Brazil"), "Heavy", "daily_events", ">", "50")
    lead.open(f"{WEIGHTS}?segment=Heavy").press(SAVE, {"Attempts weight": "0.2"})
    lead.open(f"{SEGMENTS}?edit=1").press(SAVE, {"name": "Robots"}).press("Move up")
    assert [rule.name for rule in drafted().segments] == ["Robots", "Brazil"]
    assert drafted().weights == {"Robots": {"count": 0.2}}
    lead.press("Remove", nth=1)
    assert drafted().segments == (Rule("Robots", (Clause("daily_events", ">", 50),)),)


@pytest.mark.parametrize(
    ("entered", "complaint"),
    [
        (("New", "daily_events", ">", "many"), "is a number"),
        (("New", "daily_events", ">", "nan"), "is a number"),
        (("New", "country", ">", "3"), "is text"),
        (("New", "country", "is", ""), "needs a field and a value"),
        (("New", "", "is", ""), "at least one condition"),
        (("Brazil",), "has that name already"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(entered, complaint):
    lead = add(Lead(RULES), "Brazil", opens_case="on")
    assert complaint in add(lead, *entered).read()
    assert drafted().rules == (Rule("Brazil", (Clause("country", "is", "BR"),), opens_case=True),)
