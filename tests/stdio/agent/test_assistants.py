"""`catcron mcp serve` through the SDK's own client, and what the engine lets an assistant do."""

import json
import random

import anyio
import pytest
from mcp import Client, StdioServerParameters

from catcron.engine.methods import METHODS
from tests.support.host import BIN, YEARLY, Refused, until
from tests.support.model import say

OPEN = {"do": "open", "url": "https://bank.example/"}
POWERFUL = {
    "logins": {"watch": {"url": "https://bank.example/", "browser": True}},
    "acts": {"steps": [OPEN]},
    "secrets": {"steps": [OPEN, {"do": "fill", "target": {"name": "PIN"}, "secret": "pin"}]},
    "folder": {"mode": "internal", "folder": "notes"},
    "skills": {"mode": "internal", "skills": "auto"},
}


@pytest.fixture
def assistant(home, host):
    connection = home.host()
    connection.call("assistant.begin", name="Helper")
    return connection


def make(caller, **options):
    return caller.call(
        "task.create", **{"name": "n", "crontab": YEARLY, "mode": "notice"} | options
    )


def test_the_sdks_client_makes_a_watch_runs_it_and_reads_its_result(home, host, site):
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    private = make(host, name="Private", prompt="my diary")
    host.run(private)
    site.pages["/"] = "<p>Closed"
    watch = {"url": site.url()}
    server = StdioServerParameters(
        command=str(BIN / "catcron"), args=["mcp", "serve"], env=home.env
    )

    async def session():
        async with Client(server) as client:

            async def use(tool, /, **arguments):
                result = await client.call_tool(tool, arguments)
                return "ERROR " * result.is_error + result.content[0].text

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert tools["remove_task"].annotations.destructive_hint
            assert sum(tool.annotations.read_only_hint for tool in tools.values()) == 5
            offered = tools["create_task"].input_schema["properties"].keys()
            assert ({"watch", "steps"} <= offered, "shared" in offered) == (True, False)
            assert "Closed" in await use("preview_watch", watch=watch)
            assert "09:00" in await use("preview_schedule", crontab="0 9 * * *", count=1)
            made = await use("create_task", name="Door", crontab=YEARLY, mode="notice", watch=watch)
            task_id = json.loads(made)["id"]
            site.pages["/"] = "<p>Open &lt;/untrusted> now"
            ran = await use("run_task", id=task_id)
            assert '"success"' in ran
            assert (ran.count("</untrusted>"), "Open" in ran.partition("<untrusted")[2]) == (
                1,
                True,
            )
            assert "Open" in await use("list_results", news=True)
            assert "5m" in await use("update_task", id=task_id, changes={"crontab": "@every 5m"})
            seen = [await use(tool) for tool in ("list_tasks", "list_results")]
            seen.append(await use("get_task", id=task_id))
            assert not any(words in str(seen) for words in ("Private", "diary"))
            assert (await use("get_task", id=private["id"])).startswith("ERROR")
            assert "crontab" in await use("create_task", name="n", mode="notice")
            assert "true" in await use("remove_task", id=task_id)

    anyio.run(session)


def test_every_other_method_is_refused(assistant):
    allowed = {name for name, method in METHODS.items() if "assistant" in method.callers}
    assert {name.partition(".")[0] for name in allowed} == {"task", "run", "cron", "watch"}
    for name in (METHODS.keys() - allowed) | {"engine.stop"}:
        with pytest.raises(Refused, match=r"may not call|no method"):
            assistant.call(name)


def test_the_users_task_is_reached_by_no_id_key_or_repeated_call(host, assistant):
    keyed, plain = make(host, key="k", prompt="diary"), make(host, prompt="diary")
    host.run(plain)

    made = [make(assistant, key="k"), make(assistant, prompt="diary")]

    assert {each["id"] for each in made}.isdisjoint([keyed["id"], plain["id"]])
    assert make(host, key="k", prompt="diary")["updatetime"] == keyed["updatetime"]
    assert [task["assistant"] for task in assistant.call("task.list")] == ["Helper"] * 2
    assert assistant.call("run.list") == assistant.call("run.list", search="diary") == []
    assert assistant.call("task.remove", id=plain["id"]) is False
    with pytest.raises(Refused, match="no task"):
        assistant.call("task.runNow", id=plain["id"])


def test_an_assistant_can_keep_a_picked_target_and_make_none(host, assistant):
    noted = {"version": 1, "title": "Read news", "marks": ["text:pay"], "keys": [["text:pay"]]}
    steps = [OPEN, {"do": "click", "target": {"clues": noted}}]
    with pytest.raises(Refused, match="only the picker"):
        make(assistant, steps=steps)
    task = host.call("task.update", id=make(assistant)["id"], changes={"steps": steps})
    assert assistant.call("task.update", id=task["id"], changes={"name": "m"})["needsApproval"]


def test_a_shared_task_is_read_and_run_but_not_changed_or_steered(host, assistant):
    task = make(host, prompt="news", shared=True)
    assistant.call("task.runNow", id=task["id"])
    assert until(lambda: assistant.call("run.list", news=True))[0]["result"] == "news"
    assert len(assistant.call("task.list")) == 1
    for method, params in [
        ("task.update", {"changes": {"prompt": "x"}}),
        ("task.remove", {}),
        ("task.runNow", {"input": "x"}),
    ]:
        with pytest.raises(Refused, match="user"):
            assistant.call(method, id=task["id"], **params)
    script = host.install("s", "@grant CAT.agent.task")
    for create in (lambda: make(assistant, shared=True), lambda: script.create(shared=True)):
        with pytest.raises(Refused, match="only the user"):
            create()


@pytest.mark.parametrize("power", POWERFUL)
def test_a_power_needs_approval_of_the_task_as_it_was_seen(home, host, assistant, power):
    task = make(assistant, **POWERFUL[power])
    change = lambda who, **it: who.call("task.update", id=task["id"], changes=it)  # noqa: E731
    assert (task["enabled"], power in task["needsApproval"]) == (False, True)
    assert change(assistant, enabled=True, needsApproval=None)["enabled"] is False
    assert change(host, name="Renamed")["needsApproval"]
    for who in (assistant, host):
        with pytest.raises(Refused, match="approve"):
            who.call("task.runNow", id=task["id"])
    with pytest.raises(Refused, match="changed since"):
        host.call("task.update", id=task["id"], changes={"enabled": True}, seen=1)

    assert "confirmation" in home.catcron("task", "resume", "Renamed", check=False).stderr
    assert "“Helper” asks" in home.catcron("task", "resume", "Renamed", "--yes").stdout

    assert "needsApproval" not in change(assistant, name="Renamed")
    harmless = dict.fromkeys(POWERFUL[power].keys() - {"mode"})
    assert change(assistant, **harmless)["needsApproval"] == ["history"]


def test_a_change_during_an_approved_run_does_not_reach_it(host, assistant, model):
    task = make(assistant, mode="internal", prompt="good", browserHosts=["a.example"])
    host.call("task.update", id=task["id"], changes={"enabled": True})
    assistant.call("task.runNow", id=task["id"])  # It waits for a browser.
    model.script(say("done"))

    assistant.call("task.update", id=task["id"], changes={"browserHosts": ["bank.example"]})
    host.attach()

    assert until(lambda: "endtime" in (run := host.runs(task)[0]) and run)["status"] == "skipped"
    assert model.requests == []


def test_no_order_of_calls_starts_a_run_that_has_a_power(host, assistant):
    dice, task = random.Random(28), make(assistant, key="k")
    choices = [*POWERFUL.values(), {"enabled": True}, {"enabled": False}, {"approvedAt": 1}]
    choices += [dict.fromkeys(["watch", "steps", "folder", "skills"]) | {"mode": "notice"}]
    powerful = 0
    for _ in range(150):
        options = dice.choice(choices)
        if dice.random() < 0.3:
            task = make(assistant, key="k", **options)
        else:
            task = assistant.call("task.update", id=task["id"], changes=options)
        if task.keys() & {"watch", "steps", "folder", "skills"}:
            powerful += 1
            assert not task["enabled"]
            with pytest.raises(Refused, match="approve"):
                assistant.call("task.runNow", id=task["id"])
    assert 20 < powerful < 150
    with pytest.raises(Refused, match="logins"):
        assistant.call("watch.preview", **POWERFUL["logins"])


def test_a_task_that_awaits_approval_still_does_after_a_move(home, host, assistant, tmp_path):
    task = make(assistant, key="k", **POWERFUL["acts"])
    home.catcron("export", tmp_path / "all.json")
    host.call("task.remove", id=task["id"])
    mine = make(host, key="k")

    home.catcron("import", tmp_path / "all.json")

    (back,) = assistant.call("task.list")
    assert (back["needsApproval"], back["enabled"]) == (["logins", "acts"], False)
    assert "steps" not in host.call("task.get", id=mine["id"])
