import os

import pytest

from tests.engines import launch
from tests.engines.tab import Tab
from tests.support import EXAMPLE


@pytest.fixture(scope="session", params=[launch.chromium, launch.firefox, launch.webkit])
def driver(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with request.param({"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}) as driver:
        yield driver


@pytest.fixture
def tab(driver, agent):
    yield Tab(driver)
    # Or the page would go on calling a port that is no longer its daemon's.
    driver.get("about:blank")


@pytest.fixture
def review(agent, tab):
    """Opens a plan in the tab, by default the example. Returns its path and its reviewer."""

    def start(text=None, **name):
        plan, person = agent.open(EXAMPLE.read_text() if text is None else text, **name)
        tab.visit(person.url)
        return plan, person

    return start
