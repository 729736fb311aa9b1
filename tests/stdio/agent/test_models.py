"""Adding, testing and removing models through a real host and the command line."""

import contextlib
import time
from datetime import UTC, datetime

import pytest

from tests.support.host import Refused, until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.model import call, refuse, say
from tests.support.model_chat import ScriptedChat

SAVED = "sk-saved-for-this-server"


@pytest.fixture
def chat():
    with contextlib.closing(ScriptedChat()) as chat:
        yield chat
    assert chat.complaints == []


def add(host, server, model_id="mine", **more):
    entry = {"name": "small", "api": "openai", "baseUrl": server.url} | more
    host.call("model.add", id=model_id, **entry)


def test_a_local_model_is_added_in_one_step_tested_and_priced(home, host, chat):
    chat.names = ["qwen3:8b"]
    address = f"127.0.0.1:{chat.port}"
    home.catcron(
        "model",
        "add",
        "ollama",
        "--preset",
        "ollama",
        "--base-url",
        address,
        "--default",
        "--price-output",
        500,
        input="",
    )
    assert host.call("model.list")["models"][0]["name"] == "qwen3:8b"

    chat.script(
        call("get_price", item="tea"), say("73 cents"), say("I cannot."), refuse(401), refuse(404)
    )
    assert "called a tool" in home.catcron("model", "test").stdout
    assert "called no tool" in host.call("model.test")["problem"]
    assert "catcron key set --model ollama" in host.call("model.test")["problem"]
    chat.names = ["llama4"]
    assert "The server's models are llama4" in host.call("model.test")["problem"]

    chat.script(refuse(529, "Busy"))
    task = host.create("digest", mode="internal", crontab="0 9 * * *")
    told = home.catcron("task", "run", "digest").stderr
    assert "Busy. Next try" in told
    assert "$0.0100" in told
    assert "$0.0100" in home.catcron("usage").stdout
    month = host.call("usage.estimate", crontab="0 9,21 * * *", taskId=task["id"])
    assert (month["runs"], month["cost"]) == (60, pytest.approx(0.6))
    chat.close()
    assert "that the server is running" in host.call("model.test")["problem"]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"name": " "}, "name: give"),
        ({"id": "my model"}, "letters, digits"),
        ({"baseUrl": "ftp://127.0.0.1"}, "not a server's address"),
        ({"baseUrl": "http://127.0.0.1/v1?key=secret"}, "not a server's address"),
        ({"keyEnv": "sk-secret"}, "not the key"),
    ],
    ids=str,
)
def test_a_wrong_entry_is_refused_in_words(host, entry, words):
    with pytest.raises(Refused, match=words) as refusal:
        host.call("model.add", **{"id": "a", "name": "a"} | entry)
    assert "secret" not in str(refusal.value)


@pytest.mark.warm_engine
def test_an_id_and_an_address_are_understood_as_people_type_them(host, model):
    host.call(
        "model.add", id="qwen3:8b", name=" q ", baseUrl=f" localhost:{model.port}/v1/messages"
    )
    assert host.run(host.create(mode="internal", modelId="qwen3:8b"))["status"] == "success"
    assert model.requests[0]["model"] == "q"


@pytest.mark.warm_engine
def test_removing_the_default_sends_its_tasks_nowhere_else(host, model, chat):
    add(host, chat)
    host.call("model.setDefault", id="mine")
    task = host.create(mode="internal")

    assert host.call("model.review", id="mine") == {
        "tasks": 1,
        "address": chat.url,
        "newDefault": "",
    }
    host.call("model.remove", id="mine")

    assert "catcron model default" in host.run(task)["error"]
    assert model.requests == []


def test_a_key_goes_with_its_model_and_a_shared_one_is_named(home, chat, site):
    with contextlib.closing(KeyringDaemon(home)):
        host = home.host()
        moved = {"id": "mine", "name": "small", "baseUrl": site.url()}
        for change in (
            lambda: host.call("model.add", **moved),
            lambda: host.call("model.remove", id="mine"),
        ):
            add(host, chat)
            host.call("key.set", modelId="mine", key=SAVED)
            add(host, chat, api="anthropic", baseUrl=f"{chat.url}/v1")
            assert host.call("model.review", id="mine", model=moved)["losesKey"]
            change()
            add(host, chat)
            assert host.call("key.remove", modelId="mine") is False

        host.call("search.set", service="tavily", url=site.url(), key=SAVED)
        assert host.call("search.get")["hasKey"]
        host.call("search.set")
        with pytest.raises(Refused, match="needs an API key"):
            host.call("search.set", service="tavily", url=site.url())

        host.call("key.set", key=SAVED)
        host.call("model.add", id="big", name="claude-big")
        assert "models share" in home.catcron("key", "remove", "--model", "big").stdout


def test_with_no_keyring_the_advice_for_a_model_works(home, chat):
    home.env["MINE_KEY"] = SAVED
    host = home.host()
    add(host, chat)
    with pytest.raises(Refused, match=r"key_env under \[models.mine\]") as refusal:
        host.call("key.set", modelId="mine", key=SAVED)
    assert "ANTHROPIC" not in str(refusal.value)

    add(host, chat, keyEnv="MINE_KEY")
    host.call("model.available", id="mine", api="openai", baseUrl=chat.url, keyEnv="MINE_KEY")
    assert chat.headers[0]["authorization"] == f"Bearer {SAVED}"


def test_a_task_that_needs_search_and_has_none_says_so_when_it_is_made(host, chat, site):
    add(host, chat)
    options = {"mode": "internal", "modelId": "mine", "skills": ["web-search"]}

    assert "catcron search use" in host.create(**options)["warnings"][0]
    host.install("digest", "@grant CAT.agent.task").create(**options)
    assert "catcron search use" in str(host.call("script.list"))

    host.call("search.set", service="searxng", url=site.url())
    assert "warnings" not in host.create(**options)


def test_a_worker_is_ready_ahead_of_a_slot_and_serves_the_next_run_too(home, host, chat):
    add(host, chat)
    slot = datetime.fromtimestamp(time.time() + 18, UTC)
    task = host.create(mode="internal", modelId="mine", crontab=f"@at {slot:%Y-%m-%dT%H:%M:%S}")

    (worker,) = until(lambda: home.processes("catcron.worker"))
    assert host.runs(task) == []
    host.call("task.update", id=task["id"], changes={"crontab": "@manual"})

    host.call("task.runNow", id=task["id"], input="and the weather")
    until(lambda: host.runs(task)[0]["status"] == "success", seconds=90)
    assert chat.requests[0]["messages"][-1]["content"] == "task\n\nand the weather"
    assert host.run(task)["status"] == "success"
    assert home.processes("catcron.worker") == [worker]
