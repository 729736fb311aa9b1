import contextlib

import pytest

from tests.support.browsers import Chromium, Firefox, PlainChromium
from tests.support.desk import Desk
from tests.support.host import Home
from tests.support.model import KEY, ScriptedModel
from tests.support.sharing import empty_engine
from tests.support.stage import Stage


@pytest.fixture
def chromium(home):
    with contextlib.closing(Chromium(home)) as browser:
        yield browser


@contextlib.contextmanager
def _running_browser(kind, folders):
    with (
        contextlib.closing(Home(folders.mktemp("home"))) as home,
        contextlib.closing(kind(home)) as browser,
    ):
        yield home, browser


@pytest.fixture(params=[PlainChromium, Firefox], ids=["chromium", "firefox"])
def stage(request, shared, site, tmp_path_factory):
    """Each browser in turn. Tests share it and its engine, which are cleared after each."""
    stage = Stage(*shared.get(_running_browser, request.param, tmp_path_factory), site)
    yield stage
    stage.clear()


@contextlib.contextmanager
def _dashboard_machine(folders):
    with (
        contextlib.closing(ScriptedModel()) as model,
        contextlib.closing(Home(folders.mktemp("home"))) as home,
    ):
        home.env |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": KEY}
        with contextlib.closing(Chromium(home)) as browser:
            yield home, browser, model


@pytest.fixture
def desk(shared, tmp_path_factory):
    """Any exception in the page, or breach of its security policy, fails the test."""
    home, browser, model = shared.get(_dashboard_machine, tmp_path_factory)
    others = set(browser.context.pages)
    page, faults = browser.context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    with contextlib.closing(home.host()) as host:
        yield Desk(browser, page, host, model, home)
        for opened in set(browser.context.pages) - others:
            opened.close()
        empty_engine(home)
    model.forget()
    assert faults == []
