"""Keys in a real gnome-keyring, through a real host."""

import contextlib

import pytest

from tests.support.host import Refused
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.model import KEY, refuse

SAVED = "sk-saved-for-the-gateway"
ANTHROPIC_KEY = "sk-saved-for-anthropic"


@pytest.fixture
def daemon(home):
    with contextlib.closing(KeyringDaemon(home)) as daemon:
        yield daemon


@pytest.fixture
def gateway(home, daemon, model):
    """A host with a model whose key is in the keyring."""
    host = home.host()
    host.call("model.add", id="gateway", name="any", baseUrl=f"{model.url}/v1")
    assert host.call("key.set", modelId="gateway", key=f" {SAVED}\n") == {"address": model.url}
    return host


def test_a_saved_key_goes_to_its_own_address_and_is_written_nowhere(gateway, model, site, home):
    gateway.call("key.set", key=ANTHROPIC_KEY)
    task = gateway.create(mode="internal", modelId="gateway")
    model.script(refuse(401, f"bad key {SAVED}"))

    assert "`catcron key set --model gateway`" in gateway.run(task)["error"]
    assert model.headers[0]["authorization"] == f"Bearer {SAVED}"

    gateway.call("model.add", id="gateway", name="any", baseUrl=site.url())
    gateway.run(task)
    assert [visit.path for visit in site.visits] == ["/v1/messages"]
    assert not {"authorization", "x-api-key"} & site.visits[0].headers.keys()

    assert gateway.call("key.status")["source"] == "environment"
    stored = b"".join(file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    assert not any(key.encode() in stored for key in (SAVED, ANTHROPIC_KEY, KEY))


def test_the_key_for_anthropic_is_set_found_and_removed(home, daemon):
    host = home.host()
    assert host.call("key.set", key=ANTHROPIC_KEY) == {"address": "https://api.anthropic.com"}
    assert host.call("key.status", modelId="claude-any") == {
        "source": "keyring",
        "model": "claude-any",
        "address": "https://api.anthropic.com",
        "needsKey": True,
    }
    assert [host.call("key.remove"), host.call("key.remove")] == [True, False]
    assert host.call("key.status")["source"] == "none"


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [("lock", "locked"), ("freeze", "did not answer"), ("end", "no system keyring")],
)
def test_a_keyring_that_cannot_be_read_gives_a_clear_error(gateway, daemon, model, mishap, cause):
    getattr(daemon, mishap)()

    status = gateway.begin("key.status", modelId="gateway")
    run = gateway.run(gateway.create(mode="internal", modelId="gateway"))

    assert cause in run["error"]
    assert cause in status.result(60)["error"]
    assert model.requests == []


def test_with_no_keyring_a_key_is_refused_and_status_says_why(host):
    with pytest.raises(Refused, match="no system keyring") as refusal:
        host.call("key.set", key=SAVED)
    assert refusal.value.code == "keyring"
    assert "ANTHROPIC_API_KEY" in host.call("key.status")["error"]
