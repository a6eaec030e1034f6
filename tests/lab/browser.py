"""The machine's own Chromium, driven by Playwright."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.lab import need

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_GREEN = """() => [...document.querySelectorAll('body, body *')].filter(node => node.getClientRects().length &&
  [null, '::before'].some(part => ['color', 'backgroundColor', 'stroke'].some(name => {
    const [red, green, blue] = (getComputedStyle(node, part)[name].match(/\\d+/g) || [0, 0, 0]).map(Number);
    return green > red + 30 && green > blue + 30;
  }))).length"""


def green_things(page):
    return page.evaluate(_GREEN)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need("chromium", "chromium"), args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()
