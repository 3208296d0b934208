"""Driving and checking the pages in a browser."""

from axe_playwright_python.sync_playwright import Axe
from django.conf import settings

from tests.users.cast import signed_in

DRAWN = "() => !document.querySelector('.loading, [data-figure]:not(.js-plotly-plot)')"


def sign_in(page, url, role):
    """By its cookie, since hashing a password takes longer than most pages."""
    cookie = signed_in(role).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": url}])
    page.goto(url)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def go(page, keys):
    """The last of the keys leads to another page."""
    with page.expect_navigation():
        press(page, keys)


def type_and_send(page, text):
    page.keyboard.type(text)
    go(page, "Enter")


def faults(page, schemes=("light", "dark")):
    """Serious accessibility violations, and a page that is wider than its window."""
    page.wait_for_function(DRAWN)
    found = ["too wide"] if page.evaluate("document.documentElement.scrollWidth > innerWidth") else []
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        only = {} if scheme == schemes[0] else {"runOnly": ["color-contrast", "link-in-text-block"]}
        violations = Axe().run(page, options={"resultTypes": ["violations"], **only}).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        found += [(scheme, each["id"], each["nodes"][0]["html"]) for each in serious]
    return found
