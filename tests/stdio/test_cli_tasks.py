"""`catcron task`, `cron`, `usage`, `model`, `skill`, `export` and `import`."""

import contextlib
import json
import subprocess

from tests.support.host import BIN, YEARLY, Home
from tests.support.model import call, refuse, say

UNRULY = "朝の[bold]要約[/bold]\x1b[2J\x9b\u202e\n:cat:"


def test_a_task_is_added_edited_paused_and_removed_by_name_or_id_prefix(home, host):
    home.catcron(
        *("task", "add", "朝の要約", "--crontab", YEARLY, "--timezone", "Asia/Tokyo", "--notify"),
        *("--watch", "https://a.example/", "--skill", "auto", "--prompt", "One.\nTwo."),
    )
    (task,) = json.loads(home.catcron("task", "list", "--json").stdout)
    assert [task] == host.call("task.list")
    assert (task["mode"], task["skills"], task["notify"]) == ("internal", "auto", True)

    home.catcron("task", "edit", task["id"][:6], "--selector", "h1", "--reset", "timezone")
    home.catcron("task", "pause", "朝の要約")
    edited = host.call("task.get", id=task["id"])
    assert edited["watch"] == {"url": "https://a.example/", "selector": "h1"}
    assert (edited["enabled"], edited["notify"], edited.get("timezone")) == (False, True, None)
    shown = home.catcron("task", "show", "朝の要約").stdout
    assert "paused" in shown
    assert shown.endswith("\nOne.\nTwo.\n")

    home.catcron("task", "resume", "朝の要約")
    assert host.call("task.get", id=task["id"])["enabled"]
    home.catcron("task", "remove", task["id"])
    assert host.call("task.list") == []


def test_names_cannot_drive_the_terminal(home, host):
    host.create(UNRULY)
    table, as_json = (home.catcron("task", "list", *flags).stdout for flags in ([], ["--json"]))
    assert r"朝の[bold]要約[/bold]\x1b[2J\x9b\u202e\n:cat:" in table
    assert json.loads(as_json)[0]["name"] == UNRULY
    assert not set("\x1b\x9b\u202e") & set(table + as_json)


def test_a_refusal_is_one_line_on_stderr_that_names_the_cause(home, host):
    host.create("twin", key="a")
    host.create("twin", key="b")
    for arguments, cause in [
        (["task", "add", "x", "--crontab", "0 25 * * *"], "hour"),
        (["task", "show", "twin"], "could be any of"),
        (["task", "show", "\udcff"], "UTF-8"),
        (["import", home.path / "absent.json"], "absent.json: No such file"),
    ]:
        done = home.catcron(*arguments, check=False)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert cause in done.stderr


def test_run_shows_tool_calls_then_the_answer_and_usage_counts_it(home, host, model):
    task = host.create("digest", mode="internal")
    model.script(call("opfs_write", path="a.md", content="x"), say("All\n\x1b[2Jwell."))

    done = home.catcron("task", "run", "digest")

    assert done.stdout == "All\n\\x1b[2Jwell.\n"
    assert 'opfs_write {"path": "a.md"' in done.stderr
    tokens = f"{sum(host.runs(task)[0]['usage'].values()):,}"
    assert tokens in home.catcron("usage", "--task", "digest").stdout.splitlines()[1]
    assert tokens in home.catcron("task", "runs", "digest").stdout.splitlines()[1]


def test_a_failed_run_exits_1_with_its_error(home, host, model):
    host.create("digest", mode="internal")
    model.script(refuse(401))
    done = home.catcron("task", "run", "digest", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "the run failed" in done.stderr


def test_an_event_run_with_no_listener_is_left_waiting_and_can_be_cancelled(home, host):
    task = host.create()
    assert home.catcron("task", "run", "task", check=False).returncode == 3
    assert [run["status"] for run in host.runs(task)] == ["waiting"]
    home.catcron("task", "cancel", "task")
    assert [run["error"] for run in host.runs(task)] == ["cancelled"]


def test_run_follows_its_own_run_and_not_one_already_going(home, host):
    task = host.create()
    host.call("task.addListener", id=task["id"])
    command = [BIN / "catcron", "task", "run", "task", "--json"]
    with subprocess.Popen(command, env=home.env, stdout=subprocess.PIPE) as first:
        trigger = host.expect("task.trigger")
        second = home.catcron("task", "run", "task", check=False)
        host.reply(trigger)
        assert json.load(first.stdout)["status"] == "success"
    assert (first.returncode, second.returncode) == (0, 1)
    assert "was skipped" in second.stderr


def test_cron_explains_and_lists_times_in_the_zone_asked_for(home):
    done = home.catcron("cron", "30 9 * * *", "--timezone", "Asia/Tokyo", "--count", "2")
    words, *times = done.stdout.splitlines()
    assert words == "At 09:30"
    assert [time[-14:] for time in times] == ["09:30:00 +0900"] * 2


def test_a_model_is_added_made_the_default_and_removed(home, host, site):
    home.catcron("model", "add", "local", "qwen", "--base-url", site.url(), "--max-tokens", "900")
    home.catcron("model", "default", "local")
    listed = home.catcron("model", "list").stdout
    assert listed.splitlines()[1].split() == ["local", "qwen", site.url(), "900"]
    assert "Default: local." in listed
    home.catcron("model", "remove", "local")
    assert host.call("model.list")["models"] == []


def test_a_skill_is_added_from_a_relative_path(home, host):
    (home.path / "tone").mkdir()
    (home.path / "tone/SKILL.md").write_text("---\nname: tone\ndescription: Be brief\n---\nBody")
    home.catcron("skill", "add", "tone", cwd=home.path)
    assert "Be brief" in home.catcron("skill", "list").stdout
    home.catcron("skill", "remove", "tone")
    assert [skill["name"] for skill in host.call("skill.list")] == ["web-search"]


def test_an_export_is_private_and_imports_into_another_home(home, host, tmp_path):
    page = host.install("digest", "@grant CAT.agent.task")
    task = page.create(UNRULY)
    file = tmp_path / "export.json"
    home.catcron("export", file)
    assert file.stat().st_mode & 0o777 == 0o600
    assert page.script["token"] not in file.read_text()
    with contextlib.closing(Home(tmp_path / "other")) as other:
        other.catcron("import", file)
        assert other.host().call("task.list") == [task]
