"""One script, however it behaves, beside another on the same connection."""

import random
import sqlite3
import time
from contextlib import closing

import psutil
import pytest

from tests.support.host import YEARLY, until

TASK = "@grant CAT.agent.task"
VALUES = ("@grant GM_getValue", "@grant GM_setValue")


def random_call(dice, task_ids):
    name, text = f"name {dice.randrange(50)}", "猫" * dice.choice([0, 10, 3000])
    target = {"id": dice.choice([*task_ids, "nobody's"])}
    return dice.choice(
        [
            ("gm.setValue", {"name": name, "value": f'"{text}"'}),
            ("gm.setValue", {"name": name * 500, "value": "1"}),
            ("gm.deleteValue", {"name": name}),
            ("gm.values", {}),
            ("script.writeLog", {"lines": [{"time": 0, "level": "info", "message": name}]}),
            ("gm.notify", {"message": text}),
            ("task.create", {"name": name, "crontab": "* * * * * *", "mode": "notice"}),
            ("task.create", {"name": name, "crontab": text, "mode": "event"}),
            ("task.update", target | {"changes": {"enabled": dice.random() < 0.5}}),
            ("task.list", {}),
            ("task.listRuns", target),
            ("task.runNow", target),
            ("task.addListener", {"id": "nobody's"}),
            ("script.remove", target),
        ]
    )


def test_a_flood_of_random_calls_leaves_another_script_s_history_clean(host):
    dice = random.Random(15)
    host.attach()
    flooder = host.install("Flooder", TASK, *VALUES, "@grant GM_log", "@grant GM_notification")
    bystander = host.install("Bystander", TASK).elsewhere("its own page")
    task = bystander.create(crontab="* * * * * *", timeoutSeconds=60)
    task_ids = [task["id"], *(flooder.create(f"target {n}")["id"] for n in range(5))]
    listener = bystander.call("task.addListener", id=task["id"])

    heard = []
    for wave in range(3):
        trigger, order = host.expect("task.trigger"), []
        calls = [random_call(dice, task_ids) for _ in range(2500)]
        with host.in_one_write():
            flood = [flooder.begin(method, **params) for method, params in calls]
            host.reply(trigger, f"wave {wave}")
            history = bystander.begin("task.listRuns", id=task["id"], limit=500)
            flood[-1].add_done_callback(lambda _, order=order: order.append("flood"))
            history.add_done_callback(lambda _, order=order: order.append("bystander"))
        assert "internal" not in {getattr(call.exception(120), "code", None) for call in flood}
        assert order[0] == "bystander"
        assert f"wave {wave}" in [run.get("result") for run in history.result()]
        heard.append(trigger["params"]["trigger"]["scheduledAt"])

    bystander.call("task.removeListener", listenerId=listener)
    ended = [run for run in host.runs(task)[::-1] if run["status"] in ("success", "error")]
    expected = [("success", slot, f"wave {wave}") for wave, slot in enumerate(heard)]
    assert [(run["status"], run["scheduledAt"], run["result"]) for run in ended] == expected


def test_writes_that_arrive_together_share_commits_and_a_bad_one_spoils_no_other(home, host):
    page, log = host.install("Writer", *VALUES), home.state / "catcron.db-wal"
    with closing(sqlite3.connect(home.state / "catcron.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with host.in_one_write():
        values = ["1"] * 100 + [f'"{"x" * 5_000_000}"'] + ["2"] * 100
        writes = [page.begin("gm.setValue", name=str(n), value=v) for n, v in enumerate(values)]
    codes = [getattr(write.exception(60), "code", None) for write in writes]
    assert codes == [None] * 100 + ["limitExceeded"] + [None] * 100
    assert commits_in(log.read_bytes()) < 150

    home.processes("catcron.engine")[0].kill()
    assert len(page.elsewhere("page", home.host()).call("gm.values")) == 200


@pytest.mark.needs("full disk")
def test_no_page_is_told_of_values_whose_shared_commit_failed(home, host):
    writer, other_browser = host.install("Writer", *VALUES), home.host()
    for browser in host, other_browser:
        browser.attach()
        browser.call("context.open", context="reader", token=writer.script["token"])
    (engine,) = home.processes("catcron.engine")
    unlimited = engine.rlimit(psutil.RLIMIT_FSIZE)
    engine.rlimit(psutil.RLIMIT_FSIZE, (1, unlimited[1]))
    with host.in_one_write():
        writes = [writer.begin("gm.setValue", name=f"lost {n}", value="1") for n in range(20)]
    assert {write.exception(60).code for write in writes} == {"storage"}

    engine.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    writer.call("gm.setValue", name="kept", value="1")
    for browser in host, other_browser:
        assert browser.expect("gm.valueChanged")["params"]["name"] == "kept"


def commits_in(log):
    """In SQLite's log, the frame that ends a transaction has the database's size in its header."""
    frame = 24 + int.from_bytes(log[8:12])
    return sum(any(log[start + 4 : start + 8]) for start in range(32, len(log), frame))


def test_many_notifications_become_one_summary_and_push_out_nobody_s(host):
    quiet, loud = (host.install(name, "@grant GM_notification") for name in ("Quiet", "Loud"))
    quiet.call("gm.notify", message="the one that matters")
    for answer in [loud.begin("gm.notify", message=f"number {n}") for n in range(250)]:
        answer.result(30)
    for n in range(200):
        host.call("task.runNow", id=host.create(f"task {n}", mode="notice")["id"])

    host.attach()
    shown = []
    for _ in range(3):
        host.reply(request := host.expect("notice.show"))
        shown.append((request["params"]["title"], request["params"]["message"].split("\n")[0]))
    quiet.call("gm.notify", message="the next")

    assert shown == [
        ("Quiet", "the one that matters"),
        ("250 notifications", "Loud: number 249"),
        ("200 notifications", "task 199: task 199"),
    ]
    assert host.expect("notice.show")["params"]["message"] == "the next"


def test_a_burst_of_notifications_is_gathered_and_holds_up_no_scripts(host):
    script = host.install("Quiet", "@grant GM_notification")
    host.attach()
    for n in range(30):
        host.run(host.create(f"task {n}", mode="notice"))
        if n < 10:
            host.reply(host.expect("notice.show"))
    script.call("gm.notify", message="at once")

    host.reply(request := host.expect("notice.show"))
    assert request["params"]["message"] == "at once"
    assert host.expect("notice.show")["params"]["title"] == "20 notifications"


def test_a_long_list_is_never_held_whole(home, host):
    for n in range(300):
        host.create(f"task {n}", prompt="x" * 200_000)
    (engine,) = home.processes("catcron.engine")
    before = engine.memory_info().rss

    listing, grown = host.begin("task.list"), 0
    while not listing.done():
        grown = max(grown, engine.memory_info().rss - before)
        time.sleep(0.005)

    assert [task["name"] for task in listing.result()] == [f"task {n}" for n in range(300)]
    assert grown < 40_000_000  # The list is 60 MB, and was copied four times.


def test_a_script_with_many_tasks_is_switched_and_removed_whole(home, host):
    page = host.install("Many", TASK)
    options = {"crontab": YEARLY, "mode": "event"}
    for answer in [page.begin("task.create", name=str(n), **options) for n in range(1500)]:
        answer.result(60)

    def planned():
        return sum("nextruntime" in task for task in host.call("task.list"))

    host.call("script.setEnabled", id=page.script["id"], enabled=False)
    until(lambda: planned() == 0)
    host.call("script.setEnabled", id=page.script["id"], enabled=True)
    home.processes("catcron.engine")[0].kill()
    host = home.host()
    until(lambda: planned() == 1500)
    removal, listing = host.begin("script.remove", id=page.script["id"]), host.begin("task.list")
    assert (removal.result(60), listing.result(60)) == (True, [])


def test_a_handler_that_overruns_is_logged(home, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import time, catcron.tasks.schedules.manual as manual\n"
        "def spin(*_):\n"
        "    end = time.thread_time() + 0.06\n"
        "    while time.thread_time() < end: pass\n"
        "manual.Manual.words = spin\n"
    )
    home.env["PYTHONPATH"] = str(tmp_path)
    host = home.host()
    host.call("cron.describe", crontab="@manual")
    host.call("hello")
    assert "'cron.describe' held the engine for" in (home.state / "engine.log").read_text()


def test_two_pages_that_write_together_hear_of_each_other_in_the_order_of_the_writes(host):
    host.attach()
    script = host.install("Twins", *VALUES).script
    for context in "ab":
        host.call("context.open", context=context, token=script["token"])
    with host.in_one_write():
        for context in "ab":
            params = {"name": "x", "value": f'"{context}"'}
            call = {"token": script["token"], "context": context, "method": "gm.setValue"}
            host.send({"id": context, "method": "script.call", "params": call | {"params": params}})

    heard = []
    while len(heard) < 4:
        message = host.inbox.get(timeout=30)
        if "method" not in message:
            heard.append(f"{message['id']} is answered")
        elif message["method"] == "gm.valueChanged":
            heard.append(f"{message['params']['context']} is told")
    assert heard == ["a is answered", "b is told", "b is answered", "a is told"]
