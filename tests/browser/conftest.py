import contextlib

import pytest

from tests.support.browsers import Chromium, Firefox
from tests.support.host import Home
from tests.support.stage import Stage


@pytest.fixture
def chromium(home):
    with contextlib.closing(Chromium(home)) as browser:
        yield browser


@pytest.fixture(scope="module", params=[Chromium, Firefox], ids=["chromium", "firefox"])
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
