"""Headless Chromium."""

from collections.abc import Iterator
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Browser, ConsoleMessage, Page, Route, sync_playwright

from tests.support.chromium import find_chromium

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    chromium = find_chromium() or pytest.fail("No Chromium found. Install it, or set FRAUDUI_CHROMIUM.", pytrace=False)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def page_problems() -> list[str]:
    """What will fail the test. One that provokes a console error on purpose checks this list, then clears it."""
    return []


@pytest.fixture
def page(browser: Browser, page_problems: list[str]) -> Iterator[Page]:
    """Fails the test on a console error, an uncaught exception or a request that would leave the machine."""

    def note(message: ConsoleMessage) -> None:
        if message.type == "error":
            page_problems.append(f"{message.text} ({message.location['url']})")

    def refuse(route: Route) -> None:
        page_problems.append(f"Outside request: {route.request.url}")
        route.abort()

    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.on("console", note)
        context.on("weberror", lambda error: page_problems.append(str(error.error)))
        context.route(lambda url: urlsplit(url).hostname not in {"localhost", "127.0.0.1"}, refuse)
        yield context.new_page()
    assert not page_problems
