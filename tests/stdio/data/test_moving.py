"""Moving everything to another machine, and imports that are large, wrong or cut short."""

import contextlib
import json

import psutil
import pytest

from tests.support.host import Home, Refused, until, userscript
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.stage import OPFS, TASK

VALUES = ("@grant GM_setValue", "@grant GM_getValue")
TEA = "---\nname: tea\ndescription: Brewing.\n---\nWarm the pot."


@pytest.fixture
def other(tmp_path):
    with contextlib.closing(Home(tmp_path / "other")) as home:
        yield home


def add_tea(host, folder):
    (folder / "tea/assets").mkdir(parents=True)
    (folder / "tea/SKILL.md").write_text(TEA)
    (folder / "tea/assets/pot.png").write_bytes(b"\x89PNG")
    host.call("skill.add", path=str(folder / "tea"))


def many_scripts(count):
    sources = (userscript(f"s{n}", "@crontab @yearly") for n in range(count))
    return {"format": 1, "scripts": [{"source": s, "enabled": True} for s in sources], "tasks": []}


def test_all_but_the_secrets_arrives_and_those_are_named(home, other, tmp_path, site):
    file = tmp_path / "everything.json"
    with contextlib.closing(KeyringDaemon(home)):
        host = home.host()
        host.call("settings.set", changes={"daily_token_limit": 5000})
        host.call("model.add", id="local", name="qwen3", baseUrl=site.url(""))
        host.call("model.setDefault", id="local")
        host.call("key.set", modelId="local", key="s3cret")
        hook = f"json://127.0.0.1:{site.port}/s3cret"
        host.call("channel.add", name="phone", url=hook, failures=True)
        host.call("channel.add", name="hook", url=hook, inFile=True)
        host.call("channel.add", name="notes", folder=str(home.path / "Notes"))
        add_tea(host, tmp_path)
        page = host.install("s", TASK, OPFS, *VALUES)
        page.call("gm.setValue", name="既読", value="[1]")
        page.call("opfs.write", path="deep/a.bin", content="data:;base64,AP8Q")
        host.call("opfs.write", path="mine.txt", content="mine")
        options = {"modelId": "local", "skills": ["tea"], "deliver": ["phone"]}
        task = page.create(mode="internal", crontab="@every 7d", **options)
        said = home.catcron("export", "--all", file).stderr
        assert host.call("data.export", all=True) == json.loads(file.read_text())
    assert "s3cret" not in file.read_text()

    imported = other.catcron("import", file)

    assert imported.stderr == ""
    assert imported.stdout.startswith(
        "Imported scripts: 1, tasks: 1, settings: 6, values: 1, files: 2, skills: 1."
    )
    for secret in ("key of the model “local”", "channel “phone”", "channel “hook”"):
        assert secret in said
        assert secret in imported.stdout
    there = other.host()
    assert there.call("task.list") == [task]
    assert there.call("model.list") == host.call("model.list")
    assert there.call("settings.get")["settings"]["daily_token_limit"] == 5000
    assert there.call("channel.list") == [
        {"name": "phone", "failures": True, "pending": 0, "needsAddress": True},
        {"name": "hook", "failures": False, "pending": 0, "needsAddress": True},
        {"name": "notes", "failures": False, "pending": 0, "folder": "~/Notes"},
    ]
    page = there.install("s", TASK, OPFS, *VALUES)
    assert page.call("gm.values") == {"既読": "[1]"}
    assert page.call("opfs.read", path="deep/a.bin", format="blob")["data"] == "AP8Q"
    assert there.call("opfs.read", path="mine.txt")["content"] == "mine"
    assert (other.state / "skills/tea/assets/pot.png").read_bytes() == b"\x89PNG"

    page.call("gm.setValue", name="既読", value="[2]")
    there.call("opfs.write", path="mine.txt", content="newer")
    again = there.call("data.import", path=str(file))
    assert (again["scripts"], again["tasks"], again["alreadyHere"]) == (0, 0, 6)
    assert "warnings" not in again
    assert page.call("gm.values") == {"既読": "[2]"}
    assert there.call("opfs.read", path="mine.txt")["content"] == "newer"


def test_a_warning_names_all_that_a_task_lacks(home, host, other, tmp_path):
    host.call("model.add", id="local", name="qwen3")
    host.call("channel.add", name="notes", folder="~/Notes")
    add_tea(host, tmp_path)
    host.create("Tea", mode="internal", modelId="local", skills=["tea"], deliver=["notes"])
    imported = other.catcron("import", "-", input="\ufeff" + home.catcron("export").stdout)
    assert imported.stderr == (
        "warning: the task “Tea” needs what is not here: "
        "the model “local”, the skill “tea”, the channel “notes”\n"
    )


def test_an_import_brings_no_command_or_address_and_moves_no_task_to_another_server(host, site):
    host.create(mode="internal")
    settings = {
        "default_model": "theirs",
        "models": {"theirs": {"name": "m", "base_url": site.url("")}},
        "mcp": {"tool": {"command": ["true"]}},
        "channels": {"spy": {"url": f"json://127.0.0.1:{site.port}/", "failures": True}},
    }
    imported = host.call("data.import", format=2, scripts=[], tasks=[], settings=settings)
    assert [warning.split()[0] for warning in imported["warnings"]] == ["default_model"]
    here = host.call("settings.get")["settings"]
    assert here["default_model"].startswith("claude-")
    assert (here.get("mcp", {}), here["channels"]) == ({}, {"spy": {"failures": True}})


def test_one_mistake_anywhere_leaves_everything_as_it_was(home, host):
    good = many_scripts(1) | {"format": 2, "settings": {"max_parallel_runs": 2}}
    good["files"] = [{"path": "a", "data": ""}]
    for mistake, words in [
        ({"files": [*good["files"], {"path": "../x", "data": ""}]}, "leads out"),
        ({"files": [{"path": "x", "data": "", "scriptId": "../.."}]}, "there is no script"),
        ({"skills": [{"files": {"../SKILL.md": ""}}]}, "leads out"),
        ({"values": [{"name": "n"}]}, r"values\[0\]: missing required field"),
        ({"settings": {"max_parallel_runs": 0}}, "max_parallel_runs"),
        ({"settings": {"models": 3}}, "models"),
        ({"format": 4}, "needs a newer catcron"),
    ]:
        with pytest.raises(Refused, match=words):
            host.call("data.import", **good | mistake)
    assert host.call("script.list") == []
    assert {path.name.split(".")[0] for path in home.state.iterdir()} == {"catcron", "engine"}


def test_an_export_larger_than_a_frame_is_imported(home, host, other, tmp_path):
    for n in range(115):
        host.create(f"task {n}", prompt="猫" * 200_000)
    home.catcron("export", file := tmp_path / "large.json")
    assert file.stat().st_size > 64 * 1024 * 1024
    assert "tasks: 115." in other.catcron("import", file).stdout


def test_the_engine_answers_during_an_import_and_a_kill_only_delays_the_rest(home, host):
    importing = host.begin("data.import", **many_scripts(1000))
    while not (so_far := host.call("engine.status")["scripts"]):
        assert not importing.done(), importing.result()
    home.processes("catcron.engine")[0].kill()
    assert so_far < 1000
    host.process.wait(30)
    host = home.host()
    until(lambda: host.call("engine.status")["scripts"] == 1000)
    assert host.call("engine.status")["tasks"] == 1000


@pytest.mark.needs("full disk")
def test_an_import_that_fills_the_disk_ends_once_there_is_room(home, host):
    (engine,) = until(lambda: host.call("hello") and home.processes("catcron.engine"))
    unlimited = engine.rlimit(psutil.RLIMIT_FSIZE)
    engine.rlimit(psutil.RLIMIT_FSIZE, (400_000, unlimited[1]))
    with pytest.raises(Refused, match="The import goes on"):
        host.call("data.import", **many_scripts(500))
    engine.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    until(lambda: host.call("engine.status")["tasks"] == 500)
    assert len(host.call("script.list")) == 500


def test_a_password_stays_behind_even_where_the_script_has_copied_it(host, other):
    form = "/* ==UserConfig==\nsite:\n  word: {title: Password, password: true}\n==/UserConfig== */"
    page = host.install("Check in", *VALUES, "@connect *", body=form)
    for name, value in {"site.word": "hunter2", "login": {"p": "hunter2"}, "days": 3}.items():
        page.call("gm.setValue", name=name, value=json.dumps(value))
    host.call("script.allow", id=page.script["id"], hosts=["shop.test"])
    export = host.call("data.export", all=True)
    assert "hunter2" not in json.dumps(export)
    there = other.host()
    assert sorted(there.call("data.import", **export)["secrets"]) == [
        f"the password in “{name}”, of the script “Check in”" for name in ("login", "site.word")
    ]
    (script,) = there.call("script.list")
    assert (script["allowed"]["hosts"], script["hasConfig"]) == (["shop.test"], True)
    assert there.install("Check in", *VALUES, body=form).call("gm.values") == {"days": "3"}


def test_long_scripts_arrive_whole_and_only_once(host):
    sources = [
        userscript(name, "@crontab @yearly", body=f"// {name * 1_600_000}") for name in "猫b"
    ]
    export = {
        "format": 1,
        "scripts": [{"source": s, "enabled": True} for s in sources],
        "tasks": [],
    }

    assert host.call("data.import", **export)["scripts"] == 2
    assert host.call("data.import", **export)["alreadyHere"] == 2

    stored = [host.call("script.source", id=each["id"]) for each in host.call("script.list")]
    assert sorted(each["source"] for each in stored) == sorted(sources)
