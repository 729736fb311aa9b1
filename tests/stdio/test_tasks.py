"""Tasks, listeners and scripts through the real host."""

import pytest

from tests.support.host import Refused, until, userscript
from tests.support.stage import OPFS, TASK


def ended(host, task):
    return until(lambda: [run for run in host.runs(task) if "endtime" in run])[0]


def trigger_now(host, page, task):
    page.call("task.addListener", id=task["id"])
    host.call("task.runNow", id=task["id"])
    return getattr(page, "host", page).expect("task.trigger")


def test_a_task_has_its_defaults_and_no_null(host):
    task = host.create(enabled=False, prompt=None)
    assert host.call("task.get", id=task["id"]) == task
    assert task.pop("createtime") == task.pop("updatetime")
    assert task == {
        "id": task["id"],
        "name": "task",
        "crontab": "0 0 1 1 *",
        "mode": "event",
        "enabled": False,
        "notify": False,
        "catchUp": True,
        "timeoutSeconds": 600,
    }
    assert host.call("task.get", id="nothing") is None


def test_bad_options_are_refused_by_name_and_nothing_is_stored(host):
    bad = [
        *[("name", " "), ("name", 5), ("name", None), ("mode", "both"), ("enabled", "yes")],
        *[("crontab", "0 0 30 2 *"), ("crontab", "* * * * * *"), ("timezone", "Mars/Olympus")],
        *[("timezone", "../etc/passwd"), ("timezone", "Asia"), ("maxIterations", 0)],
        *[("timeoutSeconds", -1), ("modelId", "gpt"), ("skills", ["nope"]), ("skills", "all")],
        *[("watch", {"url": "file:///x"}), ("watch", {}), ("baseUrl", "http://x"), ("what", None)],
    ]
    task = host.create(mode="internal")
    for field, value in bad:
        with pytest.raises(Refused, match=field):
            host.create(**{"mode": "internal", field: value})
        with pytest.raises(Refused, match=field):
            host.call("task.update", id=task["id"], changes={field: value})
    assert host.call("task.list") == [task]


def test_a_slot_reaches_one_page_with_all_of_its_listeners(host):
    first = host.install("s", TASK)
    task = first.create(crontab="* * * * * *", enabled=False)
    first.call("task.addListener", id=task["id"])
    latest = first.elsewhere("latest")
    ids = [latest.call("task.addListener", id=task["id"]) for _ in range(3)]
    latest.call("task.removeListener", listenerId=ids.pop())
    slot = host.call("task.update", id=task["id"], changes={"enabled": True})["nextruntime"]
    request = host.expect("task.trigger")
    assert (request["params"]["context"], request["params"]["listenerIds"]) == ("latest", ids)
    assert request["params"]["trigger"]["scheduledAt"] == slot
    host.reply(request)
    assert host.runs(task)[-1]["status"] == "success"


def test_an_error_answer_is_the_runs_error_and_the_next_success_clears_it(host):
    task = host.create()
    host.fail(trigger_now(host, host, task), "it broke")
    assert host.call("task.get", id=task["id"])["lastRunError"] == "it broke"
    host.reply(trigger_now(host, host, task))
    assert "lastRunError" not in host.call("task.get", id=task["id"])


def test_a_garbled_answer_ends_the_run(host):
    task = host.create()
    host.fail(trigger_now(host, host, task), "\ud800")
    assert ended(host, task)["status"] == "error"


@pytest.mark.parametrize("what_closes", ["page", "connection"])
def test_a_close_during_the_run_is_an_error(home, host, what_closes):
    page = home.host().install("s", TASK)
    task = page.create()
    trigger_now(host, page, task)
    page.host.call("context.close", context="page") if what_closes == "page" else page.host.close()
    assert "closed" in ended(host, task)["error"]


def test_a_trigger_that_crosses_the_pages_close_is_not_lost(host):
    page = host.install("s", TASK)
    task = page.create()
    request = trigger_now(host, page, task)
    host.begin("context.close", context="page")
    host.fail(request, "no such page", "notDelivered")
    assert [run["status"] for run in host.runs(task)] == ["waiting"]


def test_a_script_reaches_only_its_own_tasks_and_granted_methods(host):
    owner, other = host.install("owner", TASK), host.install("other", TASK)
    task = owner.create()
    assert (other.call("task.list"), other.call("task.get", id=task["id"])) == ([], None)
    assert other.call("task.remove", id=task["id"]) is False
    for method in ("task.runNow", "task.listRuns", "task.addListener"):
        with pytest.raises(Refused, match="no task"):
            other.call(method, id=task["id"])
    for method in ("script.install", "script.call", "key.set", "engine.stop", "opfs.list", "x"):
        with pytest.raises(Refused) as refusal:
            owner.call(method)
        assert refusal.value.code == "forbidden"
    assert other.create(scriptId=task["scriptId"])["scriptId"] == other.script["id"]


def test_only_a_scripts_run_now_is_rate_limited(host):
    page = host.install("s", TASK)
    task = page.create(mode="internal")
    for _ in range(10):
        page.call("task.runNow", id=task["id"])
    with pytest.raises(Refused, match="10 times a minute"):
        page.call("task.runNow", id=task["id"])
    assert host.call("task.runNow", id=task["id"]) is None


def test_an_update_keeps_a_scripts_id_and_tasks(host):
    page = host.install("s", TASK, "@version 1")
    task = page.create()
    updated = host.install("s", TASK, "@version 2")
    assert updated.script["id"] == page.script["id"]
    assert updated.call("task.list") == [task]
    assert host.install("s", TASK, "@namespace elsewhere").call("task.list") == []


def test_disabling_a_script_stops_its_tasks_across_a_restart(home, host):
    page = host.install("s", TASK)
    task = page.create()
    trigger_now(host, page, task)
    host.call("script.setEnabled", id=page.script["id"], enabled=False)
    assert ended(host, task)["error"] == "the script was disabled"
    host.call("engine.stop")
    host = home.host()
    assert "nextruntime" not in host.call(
        "task.update", id=task["id"], changes={"crontab": "@daily"}
    )
    with pytest.raises(Refused, match="disabled"):
        page.elsewhere("page", host).call("task.list")
    host.call("script.setEnabled", id=page.script["id"], enabled=True)
    assert "nextruntime" in host.call("task.get", id=task["id"])


def test_removing_a_script_removes_its_things_and_revokes_its_token(host):
    page = host.install("s", TASK, OPFS)
    page.create()
    for n in range(30):
        page.begin("opfs.write", path=f"{n}", content="b")
    host.call("script.remove", id=page.script["id"])
    again = host.install("s", TASK, OPFS)
    assert (host.call("task.list"), again.call("opfs.list")) == ([], [])
    with pytest.raises(Refused, match="token"):
        page.call("task.list")


def test_a_crontab_header_keeps_one_task_in_step(host):
    for header, crontabs in [
        (["@crontab 0 9 * * *"], ["0 9 * * *"]),
        (["@crontab * once * * *"], ["* once * * *"]),
        (["@background"], []),
    ]:
        host.install("s", *header)
        assert [task["crontab"] for task in host.call("task.list") if task["enabled"]] == crontabs


def test_a_crontab_script_whose_task_was_removed_is_never_sent_without_one(host):
    host.install("s", "@crontab 0 9 * * *")
    host.call("task.remove", id=host.call("task.list")[0]["id"])
    (sent,) = host.attach()
    assert host.call("task.get", id=sent["crontabTaskId"])["crontab"] == "0 9 * * *"


def test_an_update_that_asks_for_more_is_flagged(host):
    header = ["@match https://a.example/*", TASK]
    host.call("script.install", source=userscript("s", *header), origin="/a.js")

    def escalation(*header, origin="/a.js"):
        found = host.call("script.review", source=userscript("s", *header), origin=origin)
        return {name: more for name, more in (found["escalation"] or {}).items() if more}

    assert escalation(header[0], "@version 2") == {}
    assert escalation(*header, origin="/b.js") == {"otherOrigin": True}
    assert escalation(*header, OPFS, "@connect b.example", "@include *") == {
        "grants": ["CAT.agent.opfs"],
        "connects": ["b.example"],
        "matches": ["*"],
    }


def test_a_library_that_fails_its_hash_stops_the_install(host, site):
    site.pages["/lib.js"] = "tampered"
    with pytest.raises(Refused, match="does not match its sha256 hash"):
        host.install("s", f"@require {site.url('/lib.js')}#sha256={'0' * 64}")
    assert host.call("script.list") == []


def test_notifications_wait_for_a_browser_and_are_shown_once(home, host):
    task = host.create(notify=True)
    host.reply(trigger_now(host, host, task))
    host.call("engine.stop")
    host.close()
    for answers in (False, True):
        browser = home.host()
        browser.attach()
        request = browser.expect("notice.show")
        assert request["params"]["taskId"] == task["id"]
        if answers:
            browser.reply(request)
        browser.close()
    browser = home.host()
    browser.attach()
    browser.call("hello")
    assert browser.inbox.empty()
