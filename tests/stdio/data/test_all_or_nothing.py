"""Settings and the secrets that go with them are saved together, or not at all."""

import contextlib

import keyring
import pytest

from catcron.protocol.errors import CatcronError
from catcron.store import vault
from tests.support.host import Refused
from tests.support.keyring_daemon import KeyringDaemon


@pytest.fixture
def daemon(home):
    with contextlib.closing(KeyringDaemon(home)) as daemon:
        yield daemon


def test_a_model_moves_only_together_with_its_new_key(home, daemon):
    host = home.host()
    old, new = "http://127.0.0.1:1", "http://127.0.0.1:2"
    host.call("model.add", id="m", name="any", baseUrl=old, key="sk-old")

    def state():
        status = host.call("key.status", modelId="m")
        return status["address"], status["source"], len(list(home.state.glob("saved-keys/*")))

    with pytest.raises(Refused, match="one word"):
        host.call("model.add", id="m", name="any", baseUrl=new, key="two words")
    assert state() == (old, "keyring", 1)
    host.call("model.add", id="m", name="any", baseUrl=new, key="sk-new")
    assert state() == (new, "keyring", 1)


def test_a_model_whose_key_has_no_keyring_is_not_added(host):
    with pytest.raises(Refused, match=r"no system keyring.*key_env under \[models.m\]"):
        host.call("model.add", id="m", name="any", baseUrl="http://127.0.0.1:1", key="sk-key")
    assert host.call("model.list")["models"] == []


def test_when_one_of_several_secrets_is_refused_the_others_stay_as_they_were(monkeypatch):
    held = {}

    def set_password(service, entry, key):
        if key == "refused":
            raise OSError
        held[entry] = key

    monkeypatch.setattr(keyring, "set_password", set_password)
    monkeypatch.setattr(keyring, "get_password", lambda service, entry: held.get(entry))
    monkeypatch.setattr(keyring, "delete_password", lambda service, entry: held.pop(entry))
    vault.save("a", "old")
    with pytest.raises(CatcronError, match="keyring failed"):
        vault.save_all({"a": "new", "b": "new", "c": "refused"})
    assert held == {"a": "old"}
