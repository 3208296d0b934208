import pytest

from fraudui.store.models import LogEntry, SegmentState
from fraudui.tuning.models import Version
from tests.cases.pages import Page
from tests.users.cast import signed_in

pytestmark = pytest.mark.django_db

ADDRESS = "/tuning/logins/"


@pytest.fixture
def lead():
    add_segments("", "staff", "call centre: east")
    return signed_in("lead")


def add_segments(*names):
    SegmentState.objects.bulk_create(SegmentState(stream="logins", segment=name, state=b"") for name in names)


def publish(client, changes, form=None):
    """Changes are keyed by what a field is called on the page."""
    form = form or Page(client.get(ADDRESS))
    return client.post(ADDRESS, form.filled_in(changes), follow=True)


def test_publishing_makes_a_version_and_puts_it_in_the_log(lead):
    changes = {"Failures, default": "2", "Attempts, call centre: east": "0", "cut": "99.5", "note": "Shared desks"}
    assert "Published version" in publish(lead, changes).text

    version = Version.objects.get()
    assert (version.stream, version.chosen.cut, version.note) == ("logins", 99.5, "Shared desks")
    assert (version.author.username, version.reference) == ("lead", None)
    assert version.chosen.weights[""]["failures"] == 2
    assert version.chosen.weights["call centre: east"] == {"count": 0}
    assert "staff" not in version.chosen.weights
    assert list(LogEntry.objects.values_list("stream", "kind", "subject")) == [("logins", "version", version.pk)]


def test_the_form_starts_from_the_newest_published_version(lead):
    publish(lead, {"Attempts, staff": "3", "cut": "99"})
    publish(lead, {"Failures, staff": "4"})
    version = Version.objects.latest("id")
    assert (version.chosen.weights["staff"], version.chosen.cut) == ({"count": 3, "failures": 4}, 99)


@pytest.mark.parametrize(
    "changes",
    [
        *({"Attempts, staff": bad} for bad in ("nan", "inf", "-1", "10.1", "many")),
        *({"cut": bad} for bad in ("89.9", "100", "nan", "")),
        {"Attempts, default": ""},
    ],
    ids=str,
)
def test_a_value_out_of_range_publishes_nothing(lead, changes):
    response = publish(lead, changes)
    assert response.status_code == 400
    assert "Enter a number from" in response.text
    assert not Version.objects.exists()


@pytest.mark.parametrize("row", ["default", "staff"])
def test_a_row_of_zeros_is_refused(lead, row):
    form = Page(lead.get(ADDRESS))
    response = publish(lead, {label: "0" for label in form.labels if label.endswith(f", {row}")}, form)
    assert "no case could open" in response.text
    assert not Version.objects.exists()


def test_edits_made_before_another_version_was_published_are_refused(lead):
    stale = Page(lead.get(ADDRESS))
    publish(signed_in("admin"), {"cut": "99"})
    assert "admin published version" in publish(lead, {"cut": "98"}, stale).text
    assert Version.objects.get().chosen.cut == 99
    assert LogEntry.objects.count() == 1


def test_a_segment_that_arrives_while_the_form_is_open_does_not_shift_the_rows(lead):
    form = Page(lead.get(ADDRESS))
    add_segments("a newcomer")
    publish(lead, {"Attempts, staff": "3"}, form)
    assert set(Version.objects.get().chosen.weights) == {"", "staff"}


def test_segments_on_other_pages_keep_their_weights(lead):
    add_segments(*(f"plan {number:03}" for number in range(300)))
    publish(lead, {"Attempts, plan 000": "3"})
    publish(lead, {"Attempts, staff": "5"}, Page(lead.get(ADDRESS, {"segments": 13})))
    weights = Version.objects.latest("id").chosen.weights
    assert (weights["plan 000"], weights["staff"]) == ({"count": 3}, {"count": 5})


def test_past_versions_say_who_made_them_and_what_they_were_fitted_to(lead):
    Version.objects.create(stream="logins", reference={"scores": [], "account_days": 12345})
    text = Page(publish(lead, {"Attempts, staff": "3"})).text
    assert "Automatic Built-in 99.9 12,345 account-days" in text
    assert "lead staff: Attempts 3 99.9 Waiting to be fitted" in text
