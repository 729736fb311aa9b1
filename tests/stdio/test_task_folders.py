"""Each of the user's own tasks has a folder of its own, unless it names one to share."""

import base64
import json
import subprocess
import sys

import pytest

from tests.support.host import Home, Refused
from tests.support.model import call, say
from tests.support.releases import Release, fingerprints
from tests.support.stage import OPFS

TASK = "@grant CAT.agent.task"
RELEASE = Release("second-release")
# An engine that dies with one file copied, and the next written but not yet in its place.
DYING_ENGINE = """
import os
from catcron.engine.server import run_engine
from catcron.system import files
from catcron.system.lock import take_lock

replacements = iter([files.replace, lambda *_: os._exit(9)])
files.replace = lambda *paths: next(replacements)(*paths)
lock = take_lock()
run_engine(persistent=False)
"""


@pytest.fixture
def other(tmp_path):
    elsewhere = Home(tmp_path / "other")
    yield elsewhere
    elsewhere.close()


def files(host, folder="", **whose):
    found = {}
    for entry in host.call("opfs.list", path=folder, **whose):
        path = folder + entry["name"]
        if entry["type"] == "file":
            found[path] = host.call("opfs.read", path=path, **whose)["content"]
        else:
            found |= files(host, f"{path}/", **whose)
    return found


@pytest.mark.warm_engine
def test_two_tasks_keep_their_reports_apart_unless_they_name_one_folder(host, model):
    bank, news = (host.create(name, mode="internal") for name in ("bank", "news"))
    model.script(call("opfs_write", path="report.md", content="balance"), say("Done."))
    host.run(bank)
    model.script(
        call("opfs_read", path="report.md")
        + call("opfs_delete", path="report.md")
        + call("opfs_write", path="report.md", content="headlines"),
        say("Done."),
    )
    host.run(news)
    assert "balance" not in json.dumps(model.requests[-1])
    assert files(host, taskId=bank["id"]) == {"report.md": "balance"}
    assert files(host, taskId=news["id"]) == {"report.md": "headlines"}
    assert files(host) == {}

    for task, name in [(bank, "Money"), (news, "money")]:
        host.call("task.update", id=task["id"], changes={"folder": name})
    model.script(call("opfs_write", path="both.md", content="shared"), say("Done."))
    host.run(bank)
    assert files(host, taskId=news["id"]) == {"both.md": "shared"}
    host.call("task.update", id=bank["id"], changes={"folder": None})
    assert files(host, taskId=bank["id"]) == {"report.md": "balance"}


def test_no_name_or_id_reaches_another_s_folder(host):
    page, mine = host.install("s", TASK, OPFS), host.create("mine")
    page.call("opfs.write", path="a", content="the script's")
    host.call("opfs.write", taskId=mine["id"], path="a", content="mine")
    for name in (page.script["id"], mine["id"], f"task-{mine['id']}"):
        assert files(host, taskId=host.create(name, folder=name)["id"]) == {}
    for name in ("../x", "a/b", "a.tally", "a\n", " ", "x" * 51):
        with pytest.raises(Refused, match="folder: "):
            host.create(folder=name)
    with pytest.raises(Refused, match="folder: "):
        page.create(folder="user")
    with pytest.raises(Refused, match="no task"):
        page.call("opfs.list", taskId=mine["id"])
    assert files(host, taskId=page.create()["id"]) == {"a": "the script's"}

    odd = mine | {"id": f"../{page.script['id']}", "name": "odd"}
    host.call("data.import", format=1, scripts=[], tasks=[{"task": odd}])
    assert files(host, taskId=odd["id"]) == {}
    host.call("task.remove", id=odd["id"])
    assert files(host, scriptId=page.script["id"]) == {"a": "the script's"}


def test_a_task_s_own_files_go_with_it_and_shared_ones_stay(home, host):
    page = host.install("s", TASK)
    for task in (host.create("own"), host.create("sharer", folder="team"), page.create()):
        host.call("opfs.write", taskId=task["id"], path="a", content="x")
        host.call("task.remove", id=task["id"])
    left = {file.parent.name for file in (home.state / "files").glob("*/a")}
    assert left == {"shared-team", page.script["id"]}


def test_the_command_line_shares_a_folder_warns_of_it_and_shows_where_it_is(home, host):
    added = home.catcron("task", "add", "t", "--crontab", "@manual", "--folder", "team")
    assert "what other tasks save in its shared folder" in added.stderr
    assert "shared-team" in home.catcron("task", "show", "t").stdout
    private = {"browserHosts": ["bank.test"]}
    assert host.call("task.exposure", options=private) is None
    exposure = host.call("task.exposure", options=private | {"folder": "team"})
    assert exposure == {"reads": ["pages", "folder"], "sends": ["folder"]}


def test_an_export_takes_each_folder_to_its_task_or_to_the_twin_that_is_there(host, other):
    tasks = [host.create("own"), host.create("twin"), host.create("sharer", folder="チーム")]
    for task in tasks:
        host.call("opfs.write", taskId=task["id"], path="a", content=task["name"])
    there = other.host()
    twin = there.create("twin")
    there.call("data.import", **host.call("data.export", all=True))
    for task in (tasks[0], twin, tasks[2]):
        assert files(there, taskId=task["id"]) == {"a": task["name"]}
    assert files(there) == {}


def test_an_export_with_one_folder_gives_each_task_what_its_prompt_names(host, other):
    task = host.create(mode="internal", prompt="Add to list.md, and keep notes.")
    export = host.call("data.export") | {"format": 2}
    data = base64.b64encode(b"x").decode()
    paths = ["list.md", "old-list.md", "notes", "~/kept.md"]
    export["files"] = [{"path": path, "data": data} for path in paths]
    there = other.host()
    [warning] = there.call("data.import", **export)["warnings"]
    assert "--folder user" in warning
    assert files(there, taskId=task["id"]) == {"list.md": "x"}
    assert [there.call("opfs.read", path=path)["content"] for path in paths] == ["x"] * 4


def test_a_change_between_an_export_and_its_import_is_told(host, other, site):
    site.pages["/"] = "<p>980"
    task = host.create(mode="notice", watch={"url": site.url("/")})
    there = other.host()
    for each in (host, there):
        each.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    assert host.run(task)["status"] == "skipped"
    there.call("data.import", **host.call("data.export", all=True))
    site.pages["/"] = "<p>750"
    run = there.run(task)
    assert run["status"] == "success"
    assert "750" in run["result"]


def test_a_script_cannot_seem_to_save_on_the_user_s_disk_and_can_save_any_text(host):
    page = host.install("s", OPFS)
    for path in ("~/Invoices/x.pdf", "C:\\x.pdf", "/home/me/x.pdf"):
        with pytest.raises(Refused, match="outside OPFS"):
            page.call("opfs.write", path=path, content="x")
    page.call("opfs.write", path="bare", content="data:,50%25 off")
    page.call("opfs.write", path="typed", content="data:text/plain,50%25 off")
    page.call("opfs.write", path="as is", content="data:;base64,AP8Q", format="text")
    assert files(page) == {
        "bare": "data:,50%25 off",
        "typed": "50% off",
        "as is": "data:;base64,AP8Q",
    }


def test_stored_tasks_get_their_files_though_the_first_engine_is_killed(home, site):
    RELEASE.copy_to(home, site)
    stored = fingerprints(home)
    assert subprocess.run([sys.executable, "-c", DYING_ENGINE], env=home.env).returncode == 9
    assert list(home.state.glob("files/task-*/**/.catcron-draft-*"))

    host = home.host()
    own = {name: task for name, task in RELEASE.tasks.items() if "scriptId" not in task}
    held = {name: files(host, taskId=task["id"]) for name, task in own.items()}
    assert {name: each for name, each in held.items() if each} == {
        "Prices report": {"prices/sencha.txt": "980\n", "report.md": "Weather\n"},
        "Weather report": {"rain.txt": "3 mm\n", "report.md": "Weather\n"},
    }
    assert not list(home.state.glob("files/**/.catcron-draft-*"))
    assert fingerprints(home) == stored
    task = host.call("task.update", id=own["Prices report"]["id"], changes={"folder": "user"})
    everything = {"by-hand.txt", "prices/sencha.txt", "rain.txt", "report.md"}
    assert files(host, taskId=task["id"]).keys() == everything


def test_the_second_release_s_export_keeps_its_files_from_tasks_until_one_asks(host):
    warnings = host.call("data.import", path=str(RELEASE.export))["warnings"]
    assert any("--folder user" in warning for warning in warnings)
    task_id = RELEASE.tasks["Weather report"]["id"]
    assert files(host, taskId=task_id) == {}
    host.call("task.update", id=task_id, changes={"folder": "user"})
    assert files(host, taskId=task_id)["rain.txt"] == "3 mm\n"
