"""Which credentials go to which address."""

import json

import pytest

from catcron.models.endpoints import endpoint_for
from catcron.protocol.model_apis import ANTHROPIC
from catcron.protocol.models import Model
from catcron.protocol.settings import Settings
from tests.support.model import KEY, Plain

SETTINGS = Settings(
    models={
        "big": Model("claude-big"),
        "pinned": Model("claude-big", f"{ANTHROPIC}/v1"),
        "local": Model("small", "http://local.test/v1/"),
    }
)
PROXY = "http://proxy.test"


@pytest.mark.parametrize(
    ("override", "model_id", "address", "entries", "takes_environment_key"),
    [
        ("", None, ANTHROPIC, [ANTHROPIC], True),
        ("", "claude-any", ANTHROPIC, [ANTHROPIC], True),
        ("", "big", ANTHROPIC, [f"big at {ANTHROPIC}", ANTHROPIC], True),
        ("", "local", "http://local.test", ["local at http://local.test"], False),
        (PROXY, None, PROXY, [], True),
        (PROXY, "big", PROXY, [], True),
        (PROXY, "pinned", ANTHROPIC, [f"pinned at {ANTHROPIC}", ANTHROPIC], False),
        (PROXY, "local", "http://local.test", ["local at http://local.test"], False),
    ],
)
def test_an_address_gets_only_the_keys_that_are_meant_for_it(
    monkeypatch, override, model_id, address, entries, takes_environment_key
):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", override)
    endpoint = endpoint_for(SETTINGS, model_id)
    assert (endpoint.address, endpoint.keys.entries) == (address, entries)
    assert (endpoint.keys.variable == "ANTHROPIC_API_KEY") == takes_environment_key


def test_a_server_with_no_key_gets_nothing_from_the_environment(bench, model, site, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "stray-token")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Secret: stray-header")
    monkeypatch.setenv("ANTHROPIC_PROFILE", "stray-profile")
    monkeypatch.setenv("HTTP_PROXY", site.url())
    bench.set(models={"local": {"name": "small", "base_url": f"{model.url}/v1", "max_tokens": 99}})

    assert bench.run(modelId="local").status == "success"

    assert (model.requests[0]["model"], model.requests[0]["max_tokens"]) == ("small", 99)
    assert not {"authorization", "x-api-key"} & model.headers[0].keys()
    assert "stray" not in json.dumps(model.headers)
    assert site.visits == []


def test_a_key_with_stray_white_space_works(bench, model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", f" {KEY}\r\n")
    bench.run()
    assert model.headers[0]["x-api-key"] == KEY


def test_a_key_that_cannot_be_sent_is_not_quoted(bench, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-one\nsk-two")
    assert bench.run().error == "ANTHROPIC_API_KEY: it must be one word of printable ASCII"


def test_with_no_key_the_error_names_the_command(bench, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "catcron key set" in bench.run().error
    assert model.requests == []


def test_a_key_follows_no_redirect(bench, model, site):
    model.script(Plain(307, "", {"Location": site.url("/v1/messages")}))
    assert "redirects" in bench.run().error
    assert site.visits == []


def test_a_task_whose_model_was_removed_does_not_fall_back_on_another(bench, model):
    bench.set(models={"local": {"name": "small", "base_url": model.url}})
    task = bench.create(modelId="local")
    bench.set(models=None)

    assert "no model “local”" in bench.run(task).error
    assert model.requests == []
