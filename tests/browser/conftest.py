import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import EXAMPLE, PATIENCE_SECONDS
from tests.support.canvas import Canvas, launch_chromium

expect.set_options(timeout=PATIENCE_SECONDS * 500)
# What the browser itself logs when the daemon is down or refuses something, as some tests arrange.
NETWORK = ("Failed to load resource", "WebSocket connection")
# What it logs when the frame's policy holds a request to another host, as real plans cause.
HELD = "Content Security Policy directive"


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium(playwright):
    return launch_chromium(playwright)


class Browser:
    """One person's browser. It reaches only loopback, and any console error fails the test."""

    def __init__(self, chromium):
        self._chromium = chromium
        self.options = {"viewport": {"width": 1400, "height": 900}}
        self.tolerated = (HELD,)
        self.errors, self.outside_requests = [], []
        self.context = None

    def tolerate(self, *phrases):
        self.tolerated += phrases or NETWORK

    def visit(self, url):
        if not self.context:
            self.context = self._chromium.new_context(**self.options)
            self.context.set_default_timeout(PATIENCE_SECONDS * 500)
            # A pattern and not a function, or every request would wait for this process, even while it is blocked.
            self.context.route(re.compile(r"^https?://(?!127\.0\.0\.1|box\.localhost:)"), self._refuse)
            self.context.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
            self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        page = self.context.new_page()
        page.goto(url)
        return Canvas(page)

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.fulfill(status=204)

    def close(self):
        if self.context:
            self.context.close()
        assert [error for error in self.errors if not any(phrase in error for phrase in self.tolerated)] == []


@pytest.fixture
def browser(chromium, agent):
    browser = Browser(chromium)
    yield browser
    browser.close()


@pytest.fixture
def review(agent, browser):
    """Opens a plan, by default the example. Returns its path and its page."""

    def start(text=None, **name):
        plan, person = agent.open(EXAMPLE.read_text() if text is None else text, **name)
        canvas = browser.visit(person.url).ready()
        canvas.person = person
        return plan, canvas

    return start
