"""Export and import, the settings file, and scripts' files and values."""

import contextlib
import json
import os
import time

import pytest

from catcron.system.files import held
from tests.support.host import Home, Refused, until
from tests.support.stage import OPFS, TASK


@pytest.fixture
def other_machine(tmp_path):
    with contextlib.closing(Home(tmp_path / "other")) as home:
        yield home.host()


def test_an_export_round_trips_without_secrets(host, other_machine):
    page = host.install("s", TASK, "@grant GM_setValue")
    page.call("gm.setValue", name="password", value='"hunter2"')
    task = page.create("猫", mode="internal", prompt="p")
    host.call("task.update", id=task["id"], changes={"enabled": False})
    host.create("the user's own")
    cron = host.install("cron", "@crontab @yearly")
    host.call("script.setEnabled", id=cron.script["id"], enabled=False)
    archive = host.call("data.export")
    assert page.script["token"] not in json.dumps(archive)
    assert "hunter2" not in json.dumps(archive)
    assert other_machine.call("data.import", **archive) == {
        "scripts": 2,
        "tasks": 3,
        "alreadyHere": 0,
    }
    assert other_machine.call("data.import", **archive)["alreadyHere"] == 5
    assert other_machine.call("data.export") == archive
    there = other_machine.install("s", TASK, "@grant GM_setValue")
    assert there.create("猫", mode="internal", prompt="p")["id"] == task["id"]


def test_an_import_with_one_bad_task_changes_nothing(host, other_machine):
    host.install("s", TASK).create()
    archive = host.call("data.export")
    archive["tasks"][0]["task"]["crontab"] = "soon"
    with pytest.raises(Refused, match="task “task”: crontab"):
        other_machine.call("data.import", **archive)
    assert other_machine.call("script.list") == []


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ('daily_token_limit = "lots"', "daily_token_limit"),
        ("daily_limit = 5", "daily_limit"),
        ('[models.local]\nname = "m"\nbase_url = "nowhere"', "[models.local] base_url"),
        ('default_model = "gone"', "default_model"),
        ("daily_token_limit = 1,000", "line 1"),
    ],
)
def test_a_mistake_in_the_settings_is_named_and_the_last_good_ones_hold(home, host, mistake, words):
    host.call("settings.set", changes={"daily_token_limit": 7})
    (home.state / "settings.toml").write_text(mistake)
    host.call("engine.stop")
    found = home.host().call("settings.get")
    assert words in found["error"]
    assert found["settings"]["daily_token_limit"] == 7


def test_settings_caught_in_the_middle_of_a_save_keep_their_limits(home, host):
    host.call("settings.set", changes={"daily_token_limit": 7})
    file = home.state / "settings.toml"
    file.write_text("")
    os.utime(file, (time.time() + 0.9,) * 2)
    assert host.call("settings.get")["settings"]["daily_token_limit"] == 7
    until(lambda: host.call("settings.get")["settings"]["daily_token_limit"] == 2_000_000)


def test_changing_a_setting_keeps_the_users_comments(home, host):
    host.call("hello")
    file = home.state / "settings.toml"
    file.write_bytes("\ufeff# mine\r\nmax_parallel_runs = 2\r\n".encode())
    host.call("model.add", id="local", name="m")
    with pytest.raises(Refused, match="daily_token_limit"):
        host.call("settings.set", changes={"daily_token_limit": 0})
    settings = host.call("settings.set", changes={"daily_token_limit": 9})["settings"]
    assert (settings["max_parallel_runs"], settings["daily_token_limit"]) == (2, 9)
    assert file.read_text().startswith("# mine")


@pytest.mark.needs("links")
def test_no_path_or_link_leads_out_of_a_scripts_folder(home, host):
    page, neighbour = host.install("s", OPFS), host.install("neighbour", OPFS)
    page.call("opfs.write", path="/inside.txt", content="mine")
    (home.path / "outside.txt").write_text("private")
    (home.state / "files" / page.script["id"] / "link").symlink_to(home.path)
    for path in ("../../catcron.db", "a/../../x", "..\\x", "link/outside.txt", "link", "a\0b"):
        for method, more in [
            ("read", {}),
            ("write", {"content": "x"}),
            ("delete", {}),
            ("list", {}),
        ]:
            with pytest.raises(Refused, match=r"^path: "):
                page.call(f"opfs.{method}", path=path, **more)
    with pytest.raises(Refused, match="own folder"):
        neighbour.call("opfs.list", scriptId=page.script["id"])
    assert page.call("opfs.list") == [{"name": "inside.txt", "type": "file", "size": 4}]
    assert (home.path / "outside.txt").read_text() == "private"


def test_a_write_over_the_quota_is_refused_and_the_old_file_stays(host):
    host.call("settings.set", changes={"workspace_quota_mb": 1})
    page = host.install("s", OPFS)
    for _ in range(2):
        page.call("opfs.write", path="a", content="x" * 700_000)
    with pytest.raises(Refused, match="quota is 1 MiB"):
        page.call("opfs.write", path="a", content="y" * 1_100_000)
    assert page.call("opfs.read", path="a")["content"] == "x" * 700_000


def test_a_value_over_the_limit_is_refused_and_the_old_one_stays(host):
    page = host.install("s", "@grant GM_setValue", "@grant GM_getValue")
    page.call("gm.setValue", name="n", value="1")
    with pytest.raises(Refused, match="5,000,000"):
        page.call("gm.setValue", name="n", value="2" * 5_000_000)
    assert page.call("gm.values") == {"n": "1"}


def test_one_script_s_file_work_does_not_hold_up_another_s(home, host):
    slow, other = host.install("slow", OPFS), host.install("other", OPFS)
    with held(home.state / "files" / f"{slow.script['id']}.tally"):
        writes = [slow.begin("opfs.write", path="a", content=text) for text in ("1", "22")]
        assert other.call("opfs.write", path="a", content="x")["size"] == 1
        assert not any(write.done() for write in writes)
    assert slow.call("opfs.read", path="a")["content"] == "22"
