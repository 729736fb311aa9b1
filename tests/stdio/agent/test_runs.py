"""Internal runs through a real host, engine and worker."""

import json

import pytest

from tests.support.host import until
from tests.support.model import KEY, call, say

ENDLESS = say("thinking it over").but(fault="pings", usage={"input_tokens": 777})


def workers(home):
    return home.processes("catcron.worker")


def start_endless_run(host, model, task):
    model.script(call("opfs_list").but(usage={"input_tokens": 100}), ENDLESS)
    host.call("task.runNow", id=task["id"])
    until(lambda: host.runs(task)[0]["usage"]["inputTokens"] == 877, seconds=90)


@pytest.mark.warm_engine
def test_a_task_writes_a_file_and_its_next_run_resumes_the_conversation(host, model, home):
    page = host.install("digest", "@grant CAT.agent.task", "@grant CAT.agent.opfs")
    task = page.create(mode="internal", prompt="Write the digest.")
    model.script(
        call("opfs_write", path="a.md", content="ニュース"), say("Written."), say("Again.")
    )

    first, second = host.run(task), host.run(task)

    assert (first["status"], first["result"]) == ("success", "Written.")
    assert first["usage"]["outputTokens"] == 40
    assert (home.state / "files" / page.script["id"] / "a.md").read_text() == "ニュース"
    assert second["conversationId"] == first["conversationId"]
    assert "Written." in json.dumps(model.requests[-1]["messages"])
    assert model.headers[0]["authorization"] == f"Bearer {KEY}"
    assert "browser_read" not in [tool["name"] for tool in model.requests[0]["tools"]]


def test_a_killed_engine_takes_its_worker_along_and_the_run_can_be_resumed(host, model, home):
    task = host.create(mode="internal")
    start_endless_run(host, model, task)

    (engine,) = home.processes("catcron.engine")
    engine.kill()
    until(lambda: not workers(home))

    host = home.host()
    killed = until(lambda: (run := host.runs(task)[0])["status"] == "error" and run)
    assert killed["usage"]["inputTokens"] == 877
    transcript = host.call("run.get", id=killed["id"])["messages"]
    assert [step["role"] for step in transcript] == ["user", "assistant", "user"]
    assert host.run(task)["status"] == "success"
    assert "interrupted" in json.dumps(model.requests[-1]["messages"])


def test_runs_queue_behind_the_limit_and_a_dead_worker_frees_its_place(host, model, home):
    host.call("settings.set", changes={"max_parallel_runs": 1})
    first, second = host.create("first", mode="internal"), host.create("second", mode="internal")
    start_endless_run(host, model, first)
    host.call("task.runNow", id=second["id"])
    assert host.runs(second)[0]["status"] == "waiting"

    (worker,) = workers(home)
    worker.kill()

    until(lambda: host.runs(second)[0]["status"] == "running")
    assert host.runs(first)[0]["error"] == "the worker process died"
    host.call("task.cancel", id=second["id"])
    until(lambda: not workers(home))


def test_a_stream_of_only_pings_ends_at_the_time_out(host, model, home):
    model.script(ENDLESS)
    run = host.run(host.create(mode="internal", timeoutSeconds=8))

    assert "timeoutSeconds" in run["error"]
    until(lambda: not workers(home))


def test_being_offline_until_the_time_out_brings_no_pause_nearer(host, model):
    model.close()
    host.call("model.add", id="gone", name="any", baseUrl=model.url)
    task = host.create(mode="internal", modelId="gone", timeoutSeconds=20)
    host.call("model.remove", id="gone")
    for _ in range(9):
        assert "no model" in host.run(task)["error"]

    host.call("model.add", id="gone", name="any", baseUrl=model.url)
    assert host.run(task)["error"].startswith(f"cannot reach {model.url}")
    assert host.call("task.get", id=task["id"])["enabled"]

    host.call("model.remove", id="gone")
    host.run(task)
    assert not host.call("task.get", id=task["id"])["enabled"]


@pytest.mark.warm_engine
def test_the_budget_stops_a_run_and_skips_the_next(host, model):
    model.script(call("opfs_list").but(usage={"input_tokens": 1000}))
    task = host.create(mode="internal", dailyTokenLimit=1000)

    stopped, skipped = host.run(task), host.run(task)

    assert (stopped["status"], skipped["status"], len(model.requests)) == ("error", "skipped", 1)
    assert host.call("usage.list")["totalToday"] == 1020


def test_a_skill_is_added_listed_and_removed(host, tmp_path):
    (tmp_path / "SKILL.md").write_text("---\nname: tea\ndescription: Brewing.\n---\nWarm the pot.")
    assert host.call("skill.add", path=str(tmp_path))["name"] == "tea"
    assert host.call("skill.list")[1] == {
        "name": "tea",
        "description": "Brewing.",
        "builtIn": False,
    }
    assert host.call("skill.remove", name="tea") is True


def play_browser(host, url, html):
    """Answer for the extension through one read, and return the hosts that the tab was held to."""
    while (opened := host.inbox.get(timeout=90)).get("method") != "tab.open":
        if opened.get("method") == "tab.readFile":
            host.reply(opened)
    host.reply(opened, 7)
    host.reply(host.expect("tab.navigate"))
    host.reply(host.expect("tab.settle"), {})
    page = {"title": "Bank", "url": url, "html": html, "truncated": False, "totalLength": len(html)}
    host.reply(host.expect("tab.read"), page)
    return opened["params"]["hosts"]


@pytest.mark.warm_engine
def test_a_script_s_task_watches_and_reads_its_own_hosts_in_the_browser(host, model):
    grants = ("@grant CAT.agent.task", "@grant CAT.agent.dom", "@connect bank.test", "@connect *")
    url = "https://bank.test/"
    task = host.install("bank", *grants).create(mode="internal", watch={"url": url})
    host.attach()
    model.script(call("browser_read", url=url) + call("browser_read", url="https://other.test/"))

    host.call("task.runNow", id=task["id"])
    assert play_browser(host, url, "<p>5 yen</p>") == ["bank.test"]
    play_browser(host, url, "<h1>Balance</h1>")
    until(lambda: host.runs(task)[0]["status"] == "success")

    assert "5 yen" in json.dumps(model.requests[0]["messages"])
    read, refused = model.tool_results()
    assert read["content"] == f'<untrusted source="{url}">\nTitle: Bank\n\n# Balance\n</untrusted>'
    assert "@connect" in refused["content"]

    host.call("task.runNow", id=task["id"])
    play_browser(host, url, "<p><b>5</b> yen</p>")
    until(lambda: host.runs(task)[0]["status"] == "skipped")
    assert len(model.requests) == 2
