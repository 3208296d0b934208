from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.console import runs, upkeep
from fraudui.console.models import Run
from fraudui.store.models import LogEntry
from fraudui.tuning.models import Shadow, Version
from fraudui.tuning.queries import drafted_choices, live_choices
from tests.console.leading import Lead
from tests.pipeline.feeding import feed, open_accounts, open_cases, peaks, profiles, settle
from tests.pipeline.weeks import ATTACK, HONEST, VICTIM, later
from tests.support.pages import sign_in
from tests.users.cast import user

pytestmark = pytest.mark.django_db(transaction=True)

WATCH_0072 = {"name": "Watch", "Field 1": "account", "Value 1": "0072", "opens_case": "on"}
# Only lists and patterns, which have nothing to go by.
BLIND = {f"share_{name}": "0" for name in ("ratios", "signature", "shift", "links")}


def next_day(days=1):
    return later([row for row in HONEST[-9:] if row["account"] == "0072"], days=days + 1)


@pytest.mark.parametrize(
    ("verdict", "summary", "lost"),
    [
        ("fraud", "Confirmed fraud caught of 1 1 0 0 \u22121", "#fraud-lost"),
        ("legit", "False alarms 1 0 0 \u22121", "#legit-lost"),
    ],
)
def test_a_what_if_links_what_a_draft_would_lose_and_gain_and_changes_nothing(verdict, summary, lost):
    feed(HONEST + ATTACK)
    case = decide(Case.objects.get().pk, user("analyst"), verdict)
    settle()
    before = open_cases(), peaks(), profiles(), LogEntry.objects.count(), Version.objects.count()

    lead = Lead("/tuning/calls/queue/").press("Save to draft", BLIND)
    lead.open("/tuning/calls/rules/").press("Save to draft", WATCH_0072).press("Run what-if")
    assert "Waiting for a worker" in lead.read("#summary")
    assert summary in lead.wait().read("#summary")
    assert "Cases that nobody has judged 0 1 +1 0" in lead.read("#summary")
    assert lead.link(lost) == f"/cases/{case.pk}/" and VICTIM in lead.read(lost)
    assert "0072" in lead.open(lead.link("#unjudged-gained")).read("h1") and lead.status == 200
    assert (open_cases(), peaks(), profiles(), LogEntry.objects.count(), Version.objects.count()) == before


def test_a_shadow_is_compared_on_new_events_and_opens_no_case_until_it_is_published():
    feed(HONEST)
    lead = Lead("/tuning/calls/rules/").press("Save to draft", WATCH_0072).press("Run in shadow")
    assert drafted_choices("calls") == live_choices("calls")
    upkeep.start_what_is_due()
    assert not Run.objects.exists(), "Nothing has come yet."

    feed(next_day())
    upkeep.start_what_is_due()
    upkeep.start_what_is_due()
    assert "So far : 1.0 cases a day against 0.0" in lead.wait().read("#shadow")
    assert Run.objects.get().result["unjudged"]["gained"]["rows"][0]["start"] > Run.objects.get().given["since"]
    assert open_accounts() == []

    lead.press("Publish the shadow")
    feed(next_day(2))
    assert open_accounts() == ["0072"] and not Shadow.objects.exists()


def test_the_preview_counts_who_falls_in_a_segment_and_its_cases_carry_its_name():
    feed([row | {"tariff": "gold" if row["account"] == VICTIM else "basic"} for row in HONEST])
    lead = Lead("/tuning/calls/segments/")
    lead.press("Save to draft", {"name": "Gold", "Field 1": "extra.tariff", "Value 1": "GOLD"}).wait()
    assert "Gold 1 33%" in lead.read("#preview") and "No segment 2 67%" in lead.read("#preview")
    assert lead.soup.select_one("#preview tbody a").text == VICTIM
    lead.press("Publish")
    feed([row | {"tariff": "gold"} for row in ATTACK])
    assert Case.objects.get().segment == "Gold"


@pytest.mark.parametrize(
    ("address", "button", "says"),
    [
        ("/tuning/calls/", "Suggest weights", "Fitting weights needs 5 confirmed incidents"),
        ("/learning/calls/", "Train a challenger", "Training needs 1,000 calls, and there are 189."),
        ("/learning/calls/rules/", "Mine rules", "Mining needs confirmed fraud on at least 6 accounts."),
        ("/tuning/logins/", "Run what-if", "There are no logins yet."),
    ],
)
def test_too_little_to_go_on_gets_a_clear_message(address, button, says):
    feed(HONEST)
    assert says in Lead(address).press(button).wait().read()


def test_a_run_can_be_cancelled_and_one_that_kills_its_worker_is_given_up():
    lead = Lead().press("Run what-if").press("Cancel")
    assert not runs.work_on_one()
    lead.press("Run what-if")
    Run.objects.update(state="running", attempts=runs.MOST_ATTEMPTS, created=timezone.now() - timedelta(hours=1))
    assert "The worker stopped twice" in lead.wait().read()


def test_a_lead_goes_from_a_draft_to_what_if_publishing_and_rolling_back(live_server, worker, page):
    feed(HONEST + ATTACK)
    before, lead = Version.objects.get(), user("lead")
    lead.set_password("correct horse")
    lead.save()
    sign_in(page, live_server.url, "lead", "correct horse")
    page.get_by_role("link", name="Tuning").click()
    page.get_by_label("Calls made weight").fill("0.5")
    page.get_by_role("button", name="Save to draft").click()
    page.get_by_role("link", name="Rules").click()
    page.get_by_label("Name").fill("Watch 0072")
    page.get_by_label("Field 1").select_option("Account")
    page.get_by_label("Value 1").fill("0072")
    page.get_by_label("Always opens a case").check()
    page.get_by_role("button", name="Save to draft").click()
    expect(page.locator("#draft")).to_contain_text("2 changes")

    page.get_by_role("button", name="Run what-if").click()
    page.locator("#unjudged-gained").get_by_role("link", name="0072").wait_for(timeout=200_000)
    assert open_accounts() == [VICTIM]

    page.get_by_label("Note").fill("Asked for by the carrier")
    page.get_by_role("button", name="Publish").click()
    expect(page.locator("#versions tbody tr").first).to_contain_text("Asked for by the carrier")
    feed(next_day())
    assert open_accounts() == [VICTIM, "0072"]

    Case.objects.filter(account="0072").update(state="withdrawn")
    page.get_by_role("button", name=f"Roll back to version {before.pk}").click()
    expect(page.get_by_role("status")).to_contain_text(f"Rolled back to version {before.pk}")
    feed(next_day(2))
    assert open_accounts() == [VICTIM]
