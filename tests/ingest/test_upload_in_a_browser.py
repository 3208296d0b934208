from playwright.sync_api import expect

from fraudui.users.actions import add_user
from tests.ingest.feeding import stored
from tests.support.pages import sign_in

ROWS = "Line,time,number,duration,PIN\n007,2024-05-01 13:00,+33142685300,60,4321\n007,never,+33142685300,60,4321\n"
DROP = """(zone, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "may.csv"));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""
PATIENCE = 120_000


def test_a_lead_drops_a_file_mends_its_reading_imports_it_and_takes_it_back(live_server, worker, page):
    add_user("lead", "lead", "a long password")
    sign_in(page, f"{live_server.url}/data/upload/", "lead", "a long password")
    page.wait_for_load_state()
    # Large enough for the preview to send only its start.
    page.locator(".drop").evaluate(DROP, ROWS + (" " * 999 + "\n") * 1100 + ROWS.splitlines()[1].replace("007", "008"))

    expect(page.get_by_role("alert")).to_contain_text("No column holds the account", timeout=PATIENCE)
    page.get_by_label("Account", exact=True).select_option("=Line")
    expect(page.get_by_role("alert")).to_contain_text("Time zone", timeout=PATIENCE)
    page.get_by_label("Time zone").fill("Europe/London")
    page.get_by_label("Drop PIN").check()
    expect(page.get_by_role("cell", name="Never stored")).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_role("cell", name="1 May 2024, 12:00:00 UTC")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.get_by_role("heading", name="Rows set aside")).to_be_visible(timeout=PATIENCE)
    assert stored("account", "extra") == [("007", None), ("008", None)]

    page.get_by_role("button", name="Withdraw", exact=True).click()
    page.get_by_role("button", name="Withdraw it").click()
    expect(page.get_by_text("This import was withdrawn")).to_be_visible(timeout=PATIENCE)
    assert stored("account") == []
