"""Tests marked `warm_engine` share one engine, whose worker has already imported the SDK."""

import contextlib
from types import SimpleNamespace

import pytest

from tests.support.host import Home
from tests.support.model import KEY, ScriptedModel
from tests.support.sharing import empty_engine


@contextlib.contextmanager
def _warm_machine(folders):
    with contextlib.closing(Home(folders.mktemp("home"))) as home:
        machine = SimpleNamespace(home=home, model=ScriptedModel())
        home.env |= {"ANTHROPIC_BASE_URL": machine.model.url, "ANTHROPIC_API_KEY": KEY}
        home.host().call("hello")  # An engine with no client would leave between tests.
        yield machine
        machine.model.close()


@pytest.fixture
def _warm(request, shared, tmp_path_factory):
    if not request.node.get_closest_marker("warm_engine"):
        yield None
        return
    machine = shared.get(_warm_machine, tmp_path_factory)
    earlier = len(machine.home.hosts)
    yield machine
    empty_engine(machine.home)
    for host in machine.home.hosts[earlier:]:
        host.close()
    used = machine.model
    used.close()
    machine.model = ScriptedModel(used.port)
    assert used.complaints == []


@pytest.fixture
def home(_warm, request):
    return _warm.home if _warm else request.getfixturevalue("home")


@pytest.fixture
def model(_warm, request):
    return _warm.model if _warm else request.getfixturevalue("model")
