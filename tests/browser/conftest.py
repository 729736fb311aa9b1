import contextlib

import pytest

from tests.support.browsers import Chromium, Firefox, PlainChromium
from tests.support.desk import Desk
from tests.support.host import Home
from tests.support.model import KEY, ScriptedModel
from tests.support.stage import Stage


@pytest.fixture
def chromium(home):
    with contextlib.closing(Chromium(home)) as browser:
        yield browser


@pytest.fixture(scope="module", params=[PlainChromium, Firefox], ids=["chromium", "firefox"])
def _running_browser(request, tmp_path_factory):
    with (
        contextlib.closing(Home(tmp_path_factory.mktemp("home"))) as home,
        contextlib.closing(request.param(home)) as browser,
    ):
        yield home, browser


@pytest.fixture
def stage(_running_browser, site):
    """Each browser in turn. It is shared by a module's tests, and cleared after each."""
    stage = Stage(*_running_browser, site)
    yield stage
    stage.clear()


@pytest.fixture(scope="module")
def _machine(tmp_path_factory):
    with (
        contextlib.closing(ScriptedModel()) as model,
        contextlib.closing(Home(tmp_path_factory.mktemp("home"))) as home,
    ):
        home.env |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": KEY}
        with contextlib.closing(Chromium(home, flags=["--disable-gpu"])) as browser:
            yield browser, home.host(), model


@pytest.fixture
def desk(_machine):
    """Any exception in the page, or breach of its security policy, fails the test."""
    browser, host, model = _machine
    page, faults = browser.context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    yield Desk(browser, page, host, model)
    page.close()
    for kind in ("script", "task"):
        for item in host.call(f"{kind}.list"):
            host.call(f"{kind}.remove", id=item["id"])
    assert faults == []


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a running browser go to the same worker."""
    for item in items:
        if "stage" in item.fixturenames:
            browser = item.callspec.params["_running_browser"]
            item.add_marker(pytest.mark.xdist_group(f"{item.path.stem}-{browser.__name__}"))
