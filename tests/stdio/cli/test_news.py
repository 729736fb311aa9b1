"""Results and numbers on the command line, and files and times as people really give them."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.host import Home, Refused, until, userscript
from tests.support.model import call, say
from tests.support.week import store_a_week


def test_a_week_s_news_reads_as_text_and_its_numbers_move_to_another_machine(home, tmp_path):
    store_a_week(home)
    shown = home.catcron("results", "--since", "8 days ago").stdout
    assert "The library (https://library.example/) opens" in shown
    assert "**" not in shown
    assert "Kettle price\n         $52.00 → $44.00" in shown
    assert "Library loans · failed" in shown
    assert "unchanged" not in shown
    assert "Forum check-in" not in shown
    found = json.loads(home.catcron("results", "--task", "Flats to rent", "--json").stdout)
    assert [(run["taskName"], run["read"]) for run in found] == [("Flats to rent", False)] * 2
    assert "Dock Street" in home.catcron("results", "--unread").stdout
    assert home.catcron("results", "--unread").stdout == "No news.\n"

    csv = home.catcron("task", "series", "Kettle price", "--csv").stdout
    assert (csv.splitlines()[0], len(csv.splitlines())) == ("time,value", 721)
    assert "lowest   44 at" in home.catcron("task", "series", "Kettle price").stdout
    home.catcron("export", "--all", tmp_path / "all.json")
    other = Home(tmp_path / "other")
    try:
        for _ in range(2):
            other.catcron("import", tmp_path / "all.json")
        assert other.catcron("task", "series", "Kettle price", "--csv").stdout == csv
    finally:
        other.close()


def test_a_real_watch_s_reads_and_a_model_s_files_and_cost_are_kept(host, site, model):
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    watch = host.create(mode="notice", watch={"url": site.url(), "as": "number", "selector": "p"})
    for price in ("$64.00", "$64.00", "$44.50"):
        site.pages["/"] = f"<p>{price}"
        host.run(watch)
    series = host.call("task.series", id=watch["id"])["value"]
    assert [value for _, value in series] == [64, 64, 44.5]
    assert host.call("task.series", id=watch["id"], since=series[-1][0]) == {"value": series[-1:]}

    model.script(
        call("opfs_write", path="a/b.md", content="x"),
        call("opfs_write", path="c.md", content="four"),
        call("opfs_delete", path="a"),
        say("**Saved.**"),
    )
    task = host.create("=cmd()", mode="internal", prompt="Save.")
    run = host.run(task)
    assert (run["written"], run["plain"]) == ([{"path": "c.md", "size": 4}], "Saved.")
    assert ",'=cmd()," in host.call("usage.csv")

    def month(**query):
        return host.call("usage.estimate", crontab="@every 1d", taskId=task["id"], **query)

    host.call("model.add", id="free", name="x", baseUrl=model.url, priceInput=0, priceOutput=0)
    assert month(modelId="")["cost"] == pytest.approx(30 * run["usage"]["cost"]) != 0
    assert month(modelId="free")["cost"] == 0
    assert month(until=run["endtime"] + 252 * 3_600_000)["runs"] == 10


def test_at_takes_a_time_in_words_and_an_edit_shows_what_it_changed(home, host, tmp_path):
    for name in ("phone", "notes"):
        host.call("channel.add", name=name, folder=str(tmp_path))
    (prompt := tmp_path / "prompt.txt").write_text("Call", "utf-8-sig")
    add = ("task", "add", "A", "--mode", "notice", "--prompt-file", prompt, "--deliver", "phone")
    home.catcron(*add, "--crontab", "@at tomorrow 9:00")
    [task] = host.call("task.list")
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)
    assert (task["crontab"], task["prompt"]) == (f"@at {tomorrow}T09:00:00", "Call")
    edited = home.catcron("task", "edit", "A", "--deliver", "notes").stdout
    assert edited.splitlines()[1:] == ["  deliver: phone → notes"]
    assert "“A”" in home.catcron("channel", "remove", "notes").stderr


def test_a_file_in_another_encoding_is_refused_by_its_cause(home, host, tmp_path):
    (file := tmp_path / "export.json").write_text('{"format": 1}', "utf-16")
    with pytest.raises(Refused, match="UTF-16"):
        host.call("data.import", path=str(file))
    settings = home.state / "settings.toml"
    settings.write_text("daily_token_limit = 5", "utf-16")
    assert "UTF-16" in host.call("engine.status")["settingsError"]
    settings.write_text('[channels.notes]\nfolder = "C:\\Users\\me"')
    assert "single ones" in host.call("engine.status")["settingsError"]


def test_a_choice_that_an_update_removes_is_said(host):
    def install(*values):
        block = f"/* ==UserConfig==\ng:\n  tea:\n    title: Tea\n    values: {list(values)}\n"
        source = userscript("S", "@background", body=f"{block}==/UserConfig== */")
        return host.call("script.install", source=source)["id"]

    host.call("script.configure", id=install("green", "black"), changes={"g.tea": "black"})
    assert host.call("script.list")[0]["warnings"] == []
    install("green")
    [warning] = until(lambda: host.call("script.list")[0]["warnings"])
    assert "“Tea” was “black”" in warning
