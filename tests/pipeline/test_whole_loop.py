"""From a file with its own column names to a labelled export, as a new user would go."""

import csv
import gzip
import io

from django.core.management import call_command
from playwright.sync_api import expect

from fraudui.users.actions import add_user
from tests.cases.traffic import VICTIM
from tests.pipeline.feeding import as_csv, import_file, open_accounts
from tests.pipeline.weeks import ATTACK, HONEST
from tests.support.pages import sign_in

PASSWORD = "a long enough password"
COLUMNS = {"account": "user", "number": "other", "time": "timestamp", "duration": "duration"}


def import_phone_log(path, calls):
    """It has neither ids nor prices."""
    rows = [{column: call[field] for field, column in COLUMNS.items()} for call in calls]
    path.write_bytes(gzip.compress(as_csv(rows).encode()))
    return import_file(path, "calls", *(f"--map={field}={column}" for field, column in COLUMNS.items()))


def test_a_night_of_premium_calls_heads_the_queue_is_confirmed_and_is_exported(live_server, page, tmp_path):
    import_phone_log(tmp_path / "calls.csv.gz", HONEST)
    assert open_accounts() == []
    assert import_phone_log(tmp_path / "calls.csv.gz", HONEST + ATTACK).events == len(ATTACK)
    add_user("lead", "lead", PASSWORD)

    sign_in(page, live_server.url, "lead", PASSWORD)
    page.get_by_role("row").nth(1).get_by_role("link", name=VICTIM).click()
    expect(page.get_by_role("heading", name=VICTIM)).to_be_visible()
    page.locator("label", has_text="Fraud").first.click()
    page.get_by_role("button", name="Close and open the next").click()
    page.get_by_text("Nothing to review").wait_for()

    call_command("export", "incidents", f"--output={tmp_path / 'incidents.csv'}")
    (incident,) = csv.DictReader(io.StringIO((tmp_path / "incidents.csv").read_text()))
    assert (incident["label"], incident["account"]) == ("fraud", VICTIM)
