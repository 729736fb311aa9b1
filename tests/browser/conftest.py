import contextlib

import pytest

from tests.support.browsers import Chromium, Firefox, PlainChromium
from tests.support.host import Home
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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a running browser go to the same worker."""
    for item in items:
        if "stage" in item.fixturenames:
            browser = item.callspec.params["_running_browser"]
            item.add_marker(pytest.mark.xdist_group(f"{item.path.stem}-{browser.__name__}"))
