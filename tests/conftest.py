import contextlib
import math
import signal
from collections import defaultdict

import pytest
from hypothesis import HealthCheck, settings

from tests.support.abilities import why_lacking
from tests.support.host import Home, forget_registry, variables_of_home
from tests.support.model import KEY, ScriptedModel
from tests.support.model_chat import ScriptedChat
from tests.support.sharing import Shared, group_of
from tests.support.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# Each group starts its own browser, but one long group would keep the other workers waiting.
LARGEST_GROUP = 80
_shared = Shared()


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(ability): see tests/support/abilities.py")
    config.addinivalue_line("markers", "warm_engine: see tests/stdio/conftest.py")
    # A shell's background job ignores Ctrl-C, and the programs that we start would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a browser or an engine run one after another, on the same worker."""
    sharers = defaultdict(list)
    for item in items:
        if name := _what_it_shares(item):
            sharers[name].append(item)
    for name, tests in sharers.items():
        groups = math.ceil(len(tests) / LARGEST_GROUP)
        for index, item in enumerate(tests):
            item.add_marker(pytest.mark.xdist_group(f"{name}-{index * groups // len(tests)}"))
    items.sort(key=lambda item: (group_of(item) is None, group_of(item)))


def _what_it_shares(item):
    if "stage" in item.fixturenames:
        return item.callspec.params["stage"].__name__
    if "desk" in item.fixturenames:
        return "desk"
    return "warm" if item.get_closest_marker("warm_engine") else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    try:
        return (yield)
    finally:
        if group_of(nextitem) != group_of(item):
            _shared.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """What a failed test leaves behind must not fail the next."""
    failures = item.session.testsfailed
    result = yield
    if item.session.testsfailed > failures:
        _shared.close()
    return result


def pytest_sessionfinish():
    _shared.close()


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        if reason := why_lacking(*mark.args):
            pytest.skip(reason)


@pytest.fixture(autouse=True)
def _keep_out_of_the_real_home(tmp_path, monkeypatch):
    variables = variables_of_home(tmp_path / "own-home")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    for name in ("CATCRON_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    yield
    forget_registry(variables)


@pytest.fixture
def shared():
    return _shared


@pytest.fixture
def home(tmp_path):
    with contextlib.closing(Home(tmp_path / "home")) as home:
        yield home


@pytest.fixture
def host(home, request):
    # An engine keeps the environment that it started with.
    if "model" in request.fixturenames:
        request.getfixturevalue("model")
    return home.host()


@pytest.fixture
def site():
    with contextlib.closing(Site()) as site:
        yield site


@pytest.fixture
def model(home):
    with contextlib.closing(ScriptedModel()) as model:
        home.env |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": KEY}
        yield model
    assert model.complaints == []


@pytest.fixture(
    params=[("anthropic", ScriptedModel), ("openai", ScriptedChat)], ids=["messages", "chat"]
)
def either_model(request, host):
    """The host's default model, behind each API in turn."""
    api, server = request.param
    with contextlib.closing(server()) as model:
        host.call("model.add", id="scripted", name="scripted", api=api, baseUrl=model.url)
        host.call("model.setDefault", id="scripted")
        yield model
    assert model.complaints == []


@pytest.fixture
def bench(home, model, monkeypatch):
    # Imported here, so that other tests do not pay for the agent's libraries.
    from tests.support.agent_bench import Bench

    for name in ("CATCRON_HOME", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, home.env[name])
    with contextlib.closing(Bench()) as bench:
        yield bench


@pytest.fixture
def serve(bench, monkeypatch):
    """Starts a kind of scripted server, and makes it the bench's default model."""
    monkeypatch.setenv("CHAT_KEY", KEY)
    servers = []

    def start(kind, **settings):
        servers.append(kind())
        bench.use(servers[-1], **settings)
        return servers[-1]

    yield start
    for server in servers:
        server.close()
    assert [complaint for server in servers for complaint in server.complaints] == []
