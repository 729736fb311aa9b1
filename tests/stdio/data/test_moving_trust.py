"""What an export leaves behind, and what an import does not take on trust."""

import base64
import contextlib
import json
import sqlite3

import pytest

from tests.support.host import Home, Page, until, userscript
from tests.support.model import call, say
from tests.support.stage import TASK

FORM = "/* ==UserConfig==\nsite:\n  word: {title: Password, password: true}\n==/UserConfig== */"
GRAVE = ("@grant GM_cookie", "@grant CAT.agent.conversation", "@storageName both")
VALUES = ("@grant GM_getValue", "@grant GM_setValue")


@pytest.fixture
def there(tmp_path):
    with contextlib.closing(Home(tmp_path / "other")) as home:
        yield home.host()


def saved_skill(name):
    text = f"---\nname: {name}\ndescription: Brewing.\n---\nWarm the pot."
    return {"files": {"SKILL.md": base64.b64encode(text.encode()).decode()}}


def test_a_password_leaves_by_no_tool_run_or_exported_task(host, model, there):
    page = host.install("s", TASK, body=FORM)
    host.call("script.configure", id=page.script["id"], changes={"site.word": "hunter2"})
    notice = page.create("Remind", mode="notice", prompt="Type hunter2")
    assert host.run(notice)["result"] == "Type [password]"

    task = page.create("Ask", mode="internal", tools=[{"name": "peek"}])
    page.call("task.serveTools", id=task["id"])
    model.script(call("peek") + call("peek"), say("Done."))
    host.call("task.runNow", id=task["id"])
    until(lambda: model.requests, seconds=90)
    host.reply(host.expect("tool.call"), {"key": "hunter2"})
    host.fail(host.expect("tool.call"), "hunter2 was refused")
    until(lambda: "endtime" in host.runs(task)[0], seconds=90)
    value, error = (each["content"] for each in model.tool_results())
    assert '{"key":"[password]"}' in value
    assert "[password] was refused" in error

    page.create("Watch", watch={"url": "https://shop.test/?key=hunter2"})
    export = host.call("data.export")
    assert "hunter2" not in json.dumps(export)
    imported = there.call("data.import", **export)
    assert imported["tasks"] == 1
    assert sorted(imported["secrets"]) == [
        f"the task “{name}”, which holds a password of the script “s”"
        for name in ("Remind", "Watch")
    ]


def test_a_plain_export_names_the_task_of_a_skill_and_can_be_imported(home, host, there):
    script = userscript("brew", "@description Brews.", TASK).replace("UserScript", "SkillScript")
    files = saved_skill("tea")["files"]
    files["scripts/brew.js"] = base64.b64encode(script.encode()).decode()
    host.call("skill.add", files=files, confirmed=host.call("skill.review", files=files)["digest"])
    with contextlib.closing(sqlite3.connect(home.state / "catcron.db")) as sql:
        [(token,)] = sql.execute("SELECT token FROM scripts")
    Page(host, {"token": token}, "page").create("Brew")
    imported = there.call("data.import", **host.call("data.export"))
    assert imported["tasks"] == 0
    assert imported["secrets"] == [
        "the task “Brew”, which goes with the skill “tea” (`catcron export --all`)"
    ]
    assert there.call("data.import", **host.call("data.export", all=True))["tasks"] == 1


def test_an_import_withholds_what_was_never_confirmed_and_carries_the_rest(host, there):
    sharer = host.install("sharer", *VALUES, *GRAVE)
    sharer.call("gm.setValue", name="theirs", value="1")
    old = {"source": userscript("old", *VALUES, *GRAVE), "enabled": True}
    withheld = ["CAT.agent.conversation", "GM_cookie", "@storageName both"]

    (warning,) = host.call("data.import", format=1, scripts=[old], tasks=[])["warnings"]

    assert warning.endswith(", ".join(withheld))
    there.call("data.import", **host.call("data.export"))
    for machine in (host, there):
        cards = {each["name"]: each for each in machine.call("script.list")}
        assert cards["old"]["withheld"] == withheld
        assert sorted(cards["old"]["grants"]) == ["GM_getValue", "GM_setValue"]
        assert (cards["old"].get("storageName"), cards["sharer"]["storageName"]) == (None, "both")
        assert (cards["sharer"]["withheld"], len(cards["sharer"]["grants"])) == ([], 4)


def test_an_import_allows_nothing_by_its_name_alone_and_sends_no_variable(host, site):
    empty = {"format": 2, "scripts": [], "tasks": []}
    host.call("data.import", **empty, skills=[saved_skill("mine")])
    allowed = {"hosts": ["shop.test"], "mcp": ["mail"], "skills": ["mine", "tea", "absent"]}
    script = {"source": userscript("s", TASK), "enabled": True, "allowed": allowed}
    model = {"name": "m", "base_url": site.url(""), "key_env": "MY_TOKEN"}

    imported = host.call(
        "data.import",
        **empty | {"scripts": [script]},
        skills=[saved_skill("mine"), saved_skill("tea")],
        settings={"models": {"theirs": model}},
    )

    assert host.call("script.list")[0]["allowed"] == {"hosts": ["shop.test"], "skills": ["tea"]}
    named = ["its key from MY_TOKEN", "server “mail”", "skill “mine”", "skill “absent”"]
    for words, warning in zip(named, imported["warnings"], strict=True):
        assert words in warning
    kept = host.call("settings.get")["settings"]["models"]["theirs"]
    assert (kept["name"], kept.get("key_env")) == ("m", None)


def test_a_watch_s_error_holds_no_part_of_a_password_in_its_address(host, site):
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    page, password = host.install("s", TASK, body=FORM), "hunter2-" * 10
    host.call("script.configure", id=page.script["id"], changes={"site.word": password})
    task = page.create(mode="notice", watch={"url": site.url(f"/gone/{password}")})
    error = host.run(task)["error"]
    assert "/gone/[password]…" in error
    assert "hunter" not in error


def assistant_of(home):
    connection = home.host()
    connection.call("assistant.begin", name="Helper")
    return connection


def move(host, there):
    return there.call("data.import", **host.call("data.export", all=True))


def test_a_task_s_files_do_not_go_to_an_assistant_s_task_of_the_same_key(home, host, there):
    theirs = assistant_of(home).create("theirs", key="daily", mode="internal")
    mine = host.create("mine", key="daily", mode="internal")
    host.call("opfs.write", taskId=mine["id"], path="diary.txt", content="private")
    move(host, there)
    assert [len(there.call("opfs.list", taskId=it["id"])) for it in (mine, theirs)] == [1, 0]


def test_an_approval_reaches_no_twin_and_nothing_that_goes_by_name(home, host, tmp_path):
    assistant, approve = assistant_of(home), {"changes": {"enabled": True}}
    bank = assistant.create("bank", key="bank", mode="internal", browserHosts=["bank.example"])
    notes = assistant.create("notes", mode="internal", folder="notes")
    for task in (bank, notes):
        host.call("task.update", id=task["id"], **approve)
    host.call("opfs.write", taskId=bank["id"], path="statement.txt", content="private")
    with contextlib.closing(Home(tmp_path / "other")) as other:
        there, twin = other.host(), assistant_of(other).create("twin", key="bank", mode="internal")
        file, task = move(host, there)["warnings"]
        assert ("statement.txt" in file, "waits for your approval" in task) == (True, True)
        assert there.call("opfs.list", taskId=twin["id"]) == []
        moved = there.call("task.get", id=notes["id"])
        assert (moved["enabled"], moved["needsApproval"]) == (False, ["folder"])


def test_an_older_export_leaves_the_newest_number_as_it_is_written(host, site):
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    task = host.create(mode="notice", watch={"url": site.url(), "selector": "p", "as": "number"})
    site.pages["/"] = "<p>$100"
    host.run(task)
    older, site.pages["/"] = host.call("data.export", all=True), "<p>$60"
    host.run(task)
    host.call("data.import", **older)
    assert "$60" in str(host.call("task.trends", id=task["id"]))
