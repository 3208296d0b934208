import re

from playwright.sync_api import expect

from fraudui.cases.models import Case, HistoryEntry
from fraudui.labels.models import Label
from fraudui.lists.models import Entry
from tests.cases import traffic
from tests.cases.bare import bare_case
from tests.cases.campaign import one_ring_campaign
from tests.cases.doing import history, queue
from tests.cases.shift import DRAWN, faults, go, press, sign_in, type_and_send


def expect_case(page, account):
    expect(page.get_by_role("heading", level=1)).to_have_text(account)


def test_a_shift_is_worked_by_keyboard_alone(live_server, page):
    a, b, c, d, *_ = (bare_case(name, 99.99 - place / 100) for place, name in enumerate("abcdef"))
    a.contacts.create(field="number", value="+2526123", events=3, new=True)
    sign_in(page, live_server.url, "analyst")
    press(page, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(page, "Escape j j k")
    go(page, "Enter")
    expect_case(page, "a")

    press(page, "Enter")
    go(page, "l 2 Enter")
    expect_case(page, "b")
    go(page, "u")
    expect_case(page, "a")
    go(page, "f 4 b Enter")
    assert Label.objects.standing().values_list("kind", "holder").get() == ("subscription fraud", "fraudulent")
    assert Entry.objects.get().value == "+2526123"

    press(page, "m")
    type_and_send(page, "Asked the carrier")
    go(page, "c Enter")
    go(page, "s ArrowUp Enter")
    expect_case(page, "c")
    assert [line.split()[0] for line in history(b)] == ["Taken", "Note", "Containment", "Snoozed"]
    go(page, "e Enter")
    go(page, "j")
    expect_case(page, "e")
    go(page, "k")
    go(page, "i Enter")
    assert (Case.objects.get(pk=c.pk).escalated, Case.objects.get(pk=d.pk).verdict) == (True, "inconclusive")

    go(page, "q")
    press(page, "j a Escape j x j x l Enter")
    expect(page.get_by_role("dialog", name="Close 2 cases as legit")).to_be_visible()
    assert faults(page) == []
    type_and_send(page, "A load test")
    assert queue() == ["c"]
    go(page, "u")
    assert queue() == ["c", "e", "f"]

    press(page, "/")
    type_and_send(page, f"case {a.pk}")
    go(page, "j Enter")
    go(page, "v l 1 Enter")
    assert Label.objects.standing().values_list("label", "kind").get() == ("legit", "customer confirmed it")


def test_two_analysts_get_different_cases_and_the_later_verdict_on_one_is_refused(live_server, page, page_problems):
    bare_case("a", 99.99), bare_case("b", 99.95), bare_case("c", 99.91)
    # Another name for the same server has cookies of its own.
    colleague, other_url = page.context.new_page(), live_server.url.replace("localhost", "127.0.0.1")
    sign_in(page, live_server.url, "analyst")
    sign_in(colleague, other_url, "lead")
    with page.expect_navigation(), colleague.expect_navigation():
        page.keyboard.down("n")
        colleague.keyboard.down("n")
    assert {each.get_by_role("heading", level=1).inner_text() for each in (page, colleague)} == {"a", "b"}

    colleague.goto(page.url.replace(live_server.url, other_url))
    go(colleague, "l 1 Enter")
    go(page, "f 1 Enter")
    expect(page.get_by_text("already closed as legit by lead")).to_be_visible()
    assert Label.objects.get().label == "legit"
    assert "409" in page_problems.pop()
    # A second Enter must not turn the refused verdict into a revision of the colleague's.
    expect(page.get_by_role("button", name="Save the new verdict")).to_be_hidden()


def test_a_new_case_is_announced_without_moving_a_row_or_losing_the_selection(live_server, page):
    bare_case("old", 99.91)
    sign_in(page, live_server.url, "analyst")
    press(page, "j x")
    row = page.locator("tbody tr", has=page.get_by_role("link", name="old"))
    place = row.bounding_box()

    HistoryEntry.objects.create(case=bare_case("new", 99.99), kind="opened")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.get_by_role("link", name="Show 1 new case").wait_for()
    assert row.bounding_box() == place
    go(page, "r")
    expect(page.locator("tbody a.open")).to_have_text(["new", "old"])
    expect(row.get_by_role("checkbox")).to_be_checked()
    expect(page.get_by_text("1 selected")).to_be_visible()


def test_a_click_on_the_graph_opens_a_range_then_filters_the_events_and_a_drag_sets_the_period(
    live_server, page, tmp_path
):
    case = traffic.imported_case(tmp_path, "calls", traffic.calls())
    sign_in(page, live_server.url, "analyst")
    go(page, "n")

    def click_new_node():
        page.wait_for_function(DRAWN)
        node = page.locator("#graph .trace", has_text="+44909").locator(".point").first
        node.hover(force=True)
        page.locator("#graph .hovertext").wait_for()
        node.click(force=True)

    click_new_node()
    page.locator("#graph .chart").get_by_text("+449098790000").wait_for()
    click_new_node()
    expect(page.locator("#events .unfold")).to_have_count(1)

    press(page, "f")
    page.locator("#timeline").scroll_into_view_if_needed()
    box = page.locator("#timeline .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.97 * box["width"], box["y"] + 40, steps=5)
    page.mouse.up()
    expect(page.get_by_label("From", exact=True)).to_have_value(re.compile("2019-03-2[23]"))
    assert faults(page) == []
    go(page, "Enter")
    label = Label.objects.get()
    assert label.start.day < 24 and label.end > case.end
    assert label.loss > case.stake


def test_the_other_pages_have_no_serious_accessibility_violations_and_fit_a_phone(live_server, page):
    sign_in(page, live_server.url, "lead")
    assert faults(page) == []
    case = one_ring_campaign()
    account = case.touches.filter(hit=True)[0].account_key
    for width, address in [
        (1280, f"/cases/{case.pk}/report/"),
        (1280, f"/accounts/{account}/"),
        (390, f"/cases/{case.pk}/"),
        (390, "/"),
    ]:
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(live_server.url + address)
        assert faults(page) == [], address

    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{live_server.url}/docs/api/")
    page.locator(".opblock-summary", has_text="/api/v1/cases/next/").click()
    page.get_by_role("button", name="Try it out").wait_for()
    assert faults(page) == []
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"owner": "lead"')
