"""Finding Chromium. Run as a script, this installs it where it is missing."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def find_chromium() -> str | None:
    if chosen := os.environ.get("FRAUDUI_CHROMIUM"):
        return shutil.which(chosen)
    if found := next(filter(None, map(shutil.which, NAMES)), None):
        return found
    with sync_playwright() as playwright:
        return shutil.which(playwright.chromium.executable_path)


def install_chromium() -> None:
    if os.geteuid() == 0 and shutil.which("apt-get"):
        environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"])
        subprocess.run(["apt-get", "install", "-qq", "--no-install-recommends", "chromium"], env=environment)
    if not find_chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])


if __name__ == "__main__":
    if not find_chromium() and not os.environ.get("FRAUDUI_CHROMIUM"):
        install_chromium()
    if not find_chromium():
        sys.exit("The browser tests need Chromium. Install it, or set FRAUDUI_CHROMIUM to its path.")
