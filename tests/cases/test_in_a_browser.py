import csv

from playwright.sync_api import expect

from fraudui.users.actions import issue_token
from tests.cases import traffic
from tests.cases.shift import sign_in
from tests.cases.traffic import VICTIM
from tests.support.waiting import eventually
from tests.users.cast import user

MARKUP = '<a href="/x"><b>x</b></a>'


def test_a_night_of_premium_calls_goes_from_the_api_to_the_queue_to_the_export(
    live_server, worker, page, client, tmp_path
):
    feeder = {"Authorization": f"Bearer {issue_token(user('ingest'))}"}
    body = traffic.write(tmp_path / "calls.csv", traffic.calls()).read_bytes()
    assert client.post("/api/v1/events/calls/", body, "text/csv", headers=feeder).status_code == 202
    eventually(lambda: client.get("/api/v1/status/", headers=feeder).json()["pending"] == 0)

    sign_in(page, live_server.url, "lead")
    page.locator("tbody tr").first.click()
    expect(page.get_by_role("heading", name=VICTIM)).to_be_visible()
    page.locator("#timeline .bars .point").first.wait_for(state="attached")
    page.locator("#graph .chart").get_by_text("+4490987900… (40)").wait_for()
    page.get_by_label("Metric").select_option("Calls made")
    page.locator("#timeline .ytitle").get_by_text("Count").wait_for()
    page.locator("#events .unfold").first.click()
    page.locator("#events .records").get_by_text("+449098790039").wait_for()

    page.locator("label", has_text="Fraud").first.click()
    page.get_by_label("Premium-rate fraud").check()
    page.get_by_label("Note", exact=True).fill("Called the owner")
    page.get_by_role("button", name="Close and open the next").click()
    page.get_by_text("Nothing to review").wait_for()

    page.get_by_role("link", name="Incidents").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    (incident,) = csv.DictReader(download.value.path().read_text().splitlines())
    assert (incident["label"], incident["account"], incident["kind"]) == ("fraud", VICTIM, "premium-rate fraud")
    assert incident["note"] == "Called the owner"
    assert incident["start"] <= "2019-03-25T02:00:00Z" < "2019-03-25T02:39:00Z" <= incident["end"]


def test_markup_from_strangers_stays_text_on_every_page_and_in_the_figures(live_server, page, tmp_path):
    rows = [
        row | {"account": MARKUP + row["account"], "segment": MARKUP, "customer": MARKUP, MARKUP: MARKUP}
        for row in traffic.payments()
    ]
    rows = [row | {"merchant": "<b>Gifts</b>"} if row["amount"] > 100 else row for row in rows]
    case = traffic.imported_case(tmp_path, "payments", rows)

    def is_only_text():
        page.get_by_text(MARKUP).first.wait_for()
        return page.locator("b, a[href='/x'], svg a, script:not([src])").count() == 0

    sign_in(page, live_server.url, "lead")
    assert is_only_text()
    page.locator("tbody tr").first.click()
    page.locator("#graph .chart").get_by_text("<b>Gifts</b>").wait_for()
    page.locator("#graph .point").last.hover(force=True)
    page.locator("#graph .hovertext").get_by_text(MARKUP).wait_for()
    page.locator("#events .unfold").first.click()
    page.locator("#events .records dt").get_by_text(MARKUP).wait_for()
    assert is_only_text()

    page.keyboard.press("f")
    page.get_by_label("In other words").fill(MARKUP)
    page.get_by_label("Note", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Undo").wait_for()
    assert is_only_text()
    for address in (
        f"/cases/{case.pk}/",
        f"/cases/{case.pk}/report/",
        f"/accounts/{case.account_key}/",
        "/incidents/",
        "/tuning/payments/",
        f"/?q={MARKUP}",
    ):
        page.goto(live_server.url + address)
        assert is_only_text(), address
