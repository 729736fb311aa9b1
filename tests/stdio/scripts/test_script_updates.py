"""What an update of a script keeps of its task and of its text."""

import contextlib

import pytest

from tests.support.host import Home, Refused, userscript

MINE = {"name": "mine", "timezone": "Asia/Tokyo", "notify": True}


def install(host, *header, body="", **params):
    return host.call("script.install", source=userscript("Job", *header, body=body), **params)


def only_task(host):
    [task] = host.call("task.list")
    return task


def test_a_new_crontab_keeps_the_users_edits_and_a_dropped_one_pauses_the_task(
    home, host, tmp_path
):
    file = tmp_path / "job.user.js"
    install(host, "@crontab 0 8 * * *", origin=str(file))
    task = host.call("task.update", id=only_task(host)["id"], changes=MINE)
    host.call("task.runNow", id=task["id"])
    install(host, "@crontab 0 9 * * *", origin=str(file))
    assert only_task(host).items() >= {**MINE, "crontab": "0 9 * * *"}.items()

    file.write_text(userscript("Job", "@crontb 0 9 * * *"))
    refused = home.catcron("script", "add", str(file), check=False, input="")
    assert (refused.returncode, "its task is paused" in refused.stderr) == (1, True)
    assert only_task(host)["enabled"]
    home.catcron("script", "add", "--yes", str(file))
    assert "no longer has a @crontab" in only_task(host)["pausedReason"]

    install(host, "@crontab 0 9 * * *")
    assert only_task(host).items() >= {**MINE, "id": task["id"], "enabled": True}.items()
    assert len(host.runs(task)) == 1


def test_an_update_says_that_it_replaces_edits_and_keeps_that_text(home, host, site):
    url = site.url("/job.user.js")

    def update(version, *flags):
        site.pages["/job.user.js"] = userscript("Job", "@background", f"@version {version}")
        return home.catcron("script", "add", url, *flags, check=False, input="")

    def earlier():
        return home.catcron("script", "source", "Job", "--earlier", check=False)

    assert [update(version).stderr for version in (1, 2)] == ["", ""]
    assert "no update has replaced edits" in earlier().stderr
    for body in "// a draft", "// 私の\tedit":
        install(host, "@background", "@version 2", body=body, origin=url, edited=True)
    refused = update(3)
    assert (refused.returncode, "replaces the edits" in refused.stderr) == (1, True)
    assert (update(3, "--yes").returncode, update(4).returncode) == (0, 0)
    home.catcron("stop")
    assert earlier().stdout == userscript("Job", "@background", "@version 2", body=body)
    assert "@version 4" in home.catcron("script", "source", "Job").stdout


def test_an_export_carries_the_users_edits_and_the_earlier_text(home, host, tmp_path):
    install(host, "@crontab 0 8 * * *", body="// mine", edited=True)
    script = install(host, "@crontab 0 8 * * *")
    host.call("task.update", id=only_task(host)["id"], changes={**MINE, "crontab": "@hourly"})
    export = str(tmp_path / "export.json")
    home.catcron("export", "--all", export)
    with contextlib.closing(Home(tmp_path / "other")) as other:
        other.catcron("import", export)
        there = other.host()
        install(there, "@crontab 0 9 * * *")
        assert only_task(there).items() >= {**MINE, "crontab": "0 9 * * *"}.items()
        assert "// mine" in there.call("script.earlierSource", id=script["id"])


@pytest.mark.parametrize("padding", [0, 400], ids=["short header", "long header"])
def test_a_script_in_the_skills_namespace_is_refused(host, padding):
    source = "// ==UserScript==\n// @name a\n// @namespace catcron:skill\n"
    with pytest.raises(Refused, match="kept for skills"):
        host.call("script.install", source=source + "//\n" * padding + "// ==/UserScript==\n")
