"""`catcron task`, `cron`, `usage`, `model`, `skill`, `export` and `import`."""

import contextlib
import json
import subprocess
from datetime import date, timedelta

import pytest

from tests.support.abilities import WINDOWS
from tests.support.host import BIN, YEARLY, Home, until
from tests.support.model import call, refuse, say
from tests.support.site import Reply

UNRULY = "朝の[bold]要約[/bold]\x1b[2J\x9b\u202e\n:cat:"


def test_a_task_is_added_edited_paused_and_removed_by_name_or_id_prefix(home, host):
    home.catcron(
        *("task", "add", "朝の要約", "--crontab", YEARLY, "--timezone", "Asia/Tokyo", "--notify"),
        *("--watch", "http://127.0.0.1/a", "--skill", "auto", "--prompt", "One.\nTwo."),
    )
    (task,) = json.loads(home.catcron("task", "list", "--json").stdout)
    assert [task] == host.call("task.list")
    assert "private address" in task["lastRunError"]  # It was read at once.
    assert (task["mode"], task["skills"], task["notify"]) == ("internal", "auto", True)

    home.catcron("task", "edit", task["id"][:6], "--selector", "h1", "--reset", "timezone")
    home.catcron("task", "pause", "朝の要約")
    edited = host.call("task.get", id=task["id"])
    assert edited["watch"] == {"url": "http://127.0.0.1/a", "selector": "h1"}
    assert (edited["enabled"], edited["notify"], edited.get("timezone")) == (False, True, None)
    shown = home.catcron("task", "show", "朝の要約").stdout
    assert "paused" in shown
    assert shown.endswith("\nOne.\nTwo.\n")

    home.catcron("task", "resume", "朝の要約")
    assert host.call("task.get", id=task["id"])["enabled"]
    home.catcron("task", "remove", task["id"])
    assert host.call("task.list") == []


def test_show_has_what_a_model_may_reach_and_reset_takes_each_flag_by_its_name(home, host):
    watch = {"url": "http://127.0.0.1/a", "selector": "h1", "ignore": ["time"], "browser": True}
    options = {"retry": {"times": 2, "delaySeconds": 5}, "browserHosts": ["bank.example"]}
    task = host.create(mode="internal", watch=watch, **options)
    assert "bank.example" in home.catcron("task", "show", "task").stdout

    flags = ("browser-host", "selector", "--ignore", "retry-delay-seconds")
    home.catcron("task", "edit", "task", *(f"--reset={flag}" for flag in flags))

    edited = host.call("task.get", id=task["id"])
    assert edited["watch"] == {"url": watch["url"], "browser": True}
    assert (edited["retry"], edited.get("browserHosts")) == ({"times": 2}, None)


def test_each_flag_sets_its_option_and_show_prints_it(home, host):
    flags = (
        "--timezone UTC --until 2999-01-01 --jitter-seconds 3 --retries 2 --retry-delay-seconds 4 "
        "--no-catch-up --timeout-seconds 5 --notify --notify-on news --model claude-x "
        "--browser-host a.example --browser-host b.example --browser-acts --max-iterations 6 "
        "--daily-token-limit 7 --output-schema {} --watch http://127.0.0.1/a --no-browser "
        "--ignore time --delay-seconds 8"
    )
    home.catcron("task", "add", "t", "--crontab", YEARLY, *flags.split())
    options = {
        "timezone": "UTC",
        "until": 32472230399000,
        "jitterSeconds": 3,
        "retry": {"times": 2, "delaySeconds": 4},
        "catchUp": False,
        "timeoutSeconds": 5,
        "notifyOn": "news",
        "modelId": "claude-x",
        "browserHosts": ["a.example", "b.example"],
        "browserActs": True,
        "maxIterations": 6,
        "dailyTokenLimit": 7,
        "outputSchema": {},
        "watch": {
            "url": "http://127.0.0.1/a",
            "browser": False,
            "ignore": ["time"],
            "delaySeconds": 8,
        },
    }
    [task] = host.call("task.list")
    assert {name: task[name] for name in options} == options
    shown = {
        " ".join(line.split()) for line in home.catcron("task", "show", "t").stdout.split("\n")
    }
    assert shown >= {"retries 2", "first retry after 4 s", "catch up no", "model claude-x"}
    assert shown >= {"browser hosts a.example, b.example", "output schema {}", "extra wait 8 s"}

    home.catcron("task", "edit", "t", "--retries", "3", "--reset", "modelId", "--reset", "watch")
    [task] = host.call("task.list")
    assert task["retry"] == {"times": 3, "delaySeconds": 4}
    assert not task.keys() & {"modelId", "watch"}


def test_an_edit_that_drops_a_selector_or_ends_the_schedule_says_so(home, host):
    host.create(crontab="@every 30d", watch={"url": "http://127.0.0.1/a", "selector": "h1"})
    flags = ("--watch", "http://127.0.0.1/b", "--until", str(date.today() + timedelta(2)))
    warnings = home.catcron("task", "edit", "task", *flags).stderr
    assert "has lost: selector" in warnings
    assert "no time left before --until" in warnings


def test_a_watch_that_would_tell_nobody_is_refused_until_that_is_meant(home, host):
    add = ("task", "add", "tea", "--crontab", YEARLY, "--watch", "http://127.0.0.1/a")
    assert "would tell nobody" in home.catcron(*add, check=False).stderr
    assert host.call("task.list") == []
    assert "tells nobody" in home.catcron(*add, "--no-notify").stderr
    assert "nobody" not in home.catcron("task", "edit", "tea", "--notify").stderr


def test_a_run_that_no_listener_takes_is_listed_as_overdue(home, host):
    host.call("settings.set", changes={"overdue_seconds": 1})
    task = host.create()
    host.call("task.runNow", id=task["id"])
    until(lambda: host.call("task.get", id=task["id"]).get("overdueSince"))
    assert "overdue" in home.catcron("task", "list").stdout


def test_a_watch_tells_of_each_retry_and_exits_0_only_on_a_change(home, host, site):
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    host.create(mode="notice", watch={"url": site.url()})
    site.pages["/"] = Reply("busy", 503)
    command = [BIN / "catcron", "task", "run", "task"]
    with subprocess.Popen(command, env=home.env, stderr=subprocess.PIPE, text=True) as first:
        assert "503" in next(line for line in first.stderr if "Next try in" in line)
        site.pages["/"] = "<p>5 yen"
        assert "Read the page for the first time." in first.stderr.read()
    unchanged = home.catcron("task", "run", "task", check=False)
    assert unchanged.stderr.endswith("Read the page. It has not changed.\n")
    assert (first.returncode, unchanged.returncode) == (1, 1)
    site.pages["/"] = "<p>6 yen"
    assert "5 yen → 6 yen" in home.catcron("task", "run", "task").stdout


def test_a_byte_order_mark_on_stdin_is_no_part_of_the_input(home, host):
    host.create(mode="notice", prompt="Buy")
    done = home.catcron("task", "run", "task", "--input", "-", input="\ufefftea")
    assert done.stdout == "Buy\n\ntea\n"
    assert home.catcron("call", "task.list", "-", input="\ufeff{}").stdout.startswith("[")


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
        (["task", "add", "x", "--crontab", YEARLY, "--selector", "p"], "needs --watch URL"),
        (["task", "add", "x", "--crontab", YEARLY, "--until", "0001-01-01"], "write it like"),
        (["remind", "2020-01-01 9:00", "x"], "WHEN: 2020-01-01 09:00 has passed"),
        (["remind", "tomorrow", "9:00"], "TEXT: "),
        (["mcp", "add", "x", "--", 'server "a'], "no closing quotation"),
        (["import", home.path / "absent.json"], "absent.json: No such file"),
    ]:
        done = home.catcron(*arguments, check=False)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert cause in done.stderr


@pytest.mark.warm_engine
def test_run_shows_tool_calls_then_the_answer_and_usage_counts_it(home, host, model):
    host.call("model.add", id="priced", name="claude-x", priceInput=1, priceOutput=1)
    task = host.create("digest", mode="internal", modelId="priced")
    model.script(call("opfs_write", path="a.md", content="x"), say("All\n\x1b[2Jwell."))

    done = home.catcron("task", "run", "digest")

    assert done.stdout == "All\n\\x1b[2Jwell.\n"
    assert 'opfs_write {"path": "a.md"' in done.stderr
    usage = host.runs(task)[0]["usage"]
    assert usage.pop("cost")
    tokens = f"{sum(usage.values()):,}"
    assert tokens in home.catcron("usage", "--task", "digest").stdout.splitlines()[1]
    assert tokens in home.catcron("task", "runs", "digest").stdout.splitlines()[1].split()


@pytest.mark.warm_engine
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
    assert words == "Every day at 09:30"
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
    assert WINDOWS or file.stat().st_mode & 0o777 == 0o600  # Windows has an access list instead.
    assert page.script["token"] not in file.read_text()
    with contextlib.closing(Home(tmp_path / "other")) as other:
        other.catcron("import", file)
        assert other.host().call("task.list") == [task]


@pytest.mark.needs("full disk")
def test_an_export_that_fails_leaves_the_earlier_one_whole(home, host, tmp_path):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    host.create(mode="notice", prompt="x" * 150_000)
    file = tmp_path / "backups" / "export.json"
    file.parent.mkdir()
    file.write_text("earlier")
    failed = home.catcron("export", file, check=False, preexec_fn=fill_the_disk)
    assert (failed.returncode, file.read_text()[:20]) == (1, "earlier")
    home.catcron("export", file)
    assert len(json.loads(file.read_text())["tasks"]) == 1
    assert list(file.parent.iterdir()) == [file]


def test_the_retries_of_a_script_s_watch_do_not_quote_its_password(host, site):
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    site.pages["/"] = Reply("busy", 503)
    page = host.install("s", "@grant CAT.agent.task", "@connect 127.0.0.1")
    task = page.create(watch={"url": site.url("/?password=secret")})
    host.call("task.runNow", id=task["id"])
    notes = until(lambda: host.runs(task)[0].get("notes"))
    assert notes[0].endswith("/?password=… answered HTTP 503. Next try in 1 s.")
