"""The browser that the pages are tested in: the system's Chromium, or else Playwright's own."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

LAPTOP = {"width": 1366, "height": 768}


@contextmanager
def launched():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()
