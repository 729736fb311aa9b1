import contextlib

import pytest
from hypothesis import HealthCheck, settings

from tests.support.abilities import why_lacking
from tests.support.host import Home, forget_registry, variables_of_home
from tests.support.model import KEY, ScriptedModel
from tests.support.model_chat import ScriptedChat
from tests.support.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(ability): see tests/support/abilities.py")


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
