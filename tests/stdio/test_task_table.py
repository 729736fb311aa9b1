"""What the engine tells the dashboard and the popup."""

import json

from tests.support.host import until


def names(host, **query):
    return [row["task"]["name"] for row in host.call("task.table", **query)["rows"]]


def fail(host, task):
    host.call("task.addListener", id=task["id"])
    host.call("task.runNow", id=task["id"])
    host.fail(host.expect("task.trigger"), "it threw")
    until(lambda: host.runs(task)[0]["status"] == "error")


def test_search_folds_case_and_width(host):
    for name in ("НОВОСТИ дня", "Überwachung", "ＡＩ ニュース", "Straße"):
        host.create(name)
    host.install("ÉPICERIE", "@match *://a.test/*", "@grant CAT.agent.task").create("basket")
    found = [names(host, search=text) for text in ("новости", "überw", "ai ﾆｭｰｽ", "STRASS", "épi")]
    assert found == [["НОВОСТИ дня"], ["Überwachung"], ["ＡＩ ニュース"], ["Straße"], ["basket"]]


def test_failing_holds_what_needs_attention_newest_first_until_it_is_dismissed(host):
    old, new, paused, cancelled = map(host.create, ("old", "new", "paused", "cancelled"))
    for task in (new, old, paused, new):
        fail(host, task)
    host.call("task.update", id=paused["id"], changes={"enabled": False})
    host.call("task.addListener", id=cancelled["id"])
    host.call("task.runNow", id=cancelled["id"])
    host.expect("task.trigger")
    host.call("task.cancel", id=cancelled["id"])
    assert host.runs(cancelled)[0]["status"] == "error"
    assert names(host, group="failing") == ["new", "old"]

    host.call("task.dismiss", id=old["id"])
    assert host.call("task.summary")["failing"]["total"] == 1
    fail(host, old)
    assert names(host, group="failing") == ["old", "new"]


def test_a_task_that_catcron_paused_is_failing_unless_its_script_is_off(host):
    page = host.install("Shop", "@match *://a.test/*", "@grant CAT.agent.task")
    task = page.create("basket")
    host.install("Shop", "@match *://a.test/*")
    assert names(host, group="failing") == names(host, group="paused") == ["basket"]
    host.call("script.setEnabled", id=task["scriptId"], enabled=False)
    assert names(host, group="failing") == []


def test_an_abridged_table_does_not_grow_with_full_length_prompts(host):
    tasks = [host.create(f"{n}", mode="internal", prompt="x" * 200_000) for n in range(20)]
    assert [row["task"] for row in host.call("task.table")["rows"]] == tasks
    table = host.call("task.table", abridge=True)
    assert table["rows"][0]["task"] == tasks[0]
    assert (table["total"], table["rows"][-1]["abridged"]) == (20, True)
    assert len(json.dumps(table)) < 700_000
    assert host.call("task.table", taskId=tasks[-1]["id"])["rows"][0]["task"] == tasks[-1]


def test_an_answer_that_would_make_a_huge_page_is_shown_as_it_was_written(host):
    tables = "<b>\n\n" + ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "x\n" * 260 + "\n") * 8
    run = host.run(host.create(mode="notice", prompt=tables))
    shown = host.call("run.get", id=run["id"])["resultHtml"]
    assert shown == f"<pre>{tables.replace('<b>', '&lt;b&gt;')}</pre>\n"
