"""A bystander's lateness in a page, while another script, page or answer does its worst."""

import contextlib
import re
import sqlite3
import time
from collections import Counter

from tests.benchmarks.lateness import listening_page
from tests.benchmarks.tools import fill, fresh_home, spread_of
from tests.support.host import Page, Refused, until, userscript
from tests.support.stage import DOM, OPFS, TASK

# Ten tasks, each due every second, a tenth of a second apart.
BYSTANDER = """
    for (let n = 0; n < 10; n++, await sleep(100)) {
      const task = await make(`bystander ${n}`, {crontab: "@every 1s", timeoutSeconds: 5});
      await CAT.agent.task.addListener(task.id, ({scheduledAt}) => Date.now() - scheduledAt);
    }
    tell("listening");
"""
SHORTEST_SECONDS = 3


def in_a_page(stage, *grants, body):
    """On another site, so that it has a process of its own, as in the user's browser."""
    stage.install("abuser", "@match *://other.test/*", *grants, body=f"{body}; tell('done');")
    yield
    tab = stage.open(host="other.test")
    until(stage.has_heard, seconds=120)
    stage.heard()
    stage.shut(tab)


def values(stage):
    body = "await Promise.all(Array.from({length: 9000}, (_, n) => GM.setValue(`${n}`, n)))"
    yield from in_a_page(stage, "@grant GM_setValue", body=body)


def big_scripts(stage):
    for name in "ab":
        stage.host.install(name, "@match *://unvisited.test/*", body=f"// {name * 6_000_000}")
    third = stage.host.install("third", "@match *://unvisited.test/*").script
    time.sleep(2)
    yield
    for enabled in [False, True] * 5:
        stage.host.call("script.setEnabled", id=third["id"], enabled=enabled)
        time.sleep(0.2)


def huge_tables(stage):
    table = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "a\n" * 260 + "\n"
    run = stage.host.run(stage.host.create(mode="notice", notify=False, prompt=table * 8))
    yield
    stage.host.call("run.get", id=run["id"])


def unclosed_tags(stage):
    stage.host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    stage.site.pages["/bold"] = "".join(f"<b id={n}>" for n in range(900)) + "<p>word" * 20_000
    yield
    with contextlib.suppress(Refused):
        stage.host.call("watch.preview", watch={"url": stage.site.url("/bold")})


def many_tasks(stage):
    body = "await Promise.all(Array.from({length: 10000}, (_, n) => make(`${n}`)))"
    yield from in_a_page(stage, TASK, body=body)


def crowded_folder(stage):
    page = stage.host.install("writer", OPFS)
    folder = stage.home.state / "files" / page.script["id"]
    folder.mkdir(parents=True)
    for n in range(9000):
        (folder / f"{n}.txt").touch()
    yield
    for answer in [page.begin("opfs.write", path=f"new {n}", content="x") for n in range(60)]:
        answer.result()


def full_histories(stage):
    page = stage.host.install("old", TASK)
    tasks = fill(page, 2000)
    with contextlib.closing(sqlite3.connect(stage.home.state / "catcron.db")) as database:
        stopped = stage.home.processes("catcron.engine")[0]
        stage.host.call("hello")
        rows = (
            (f"{n:03}{task['id']}", task["id"], f'{{"id":"{n}","taskId":"","status":"success"}}')
            for task in tasks
            for n in range(500)
        )
        with paused(stopped), database:
            database.executemany(
                "INSERT INTO runs (id, task_id, status, run) VALUES (?, ?, 'success', ?)", rows
            )
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    time.sleep(3)
    yield
    stage.host.begin("script.remove", id=page.script["id"]).result()


@contextlib.contextmanager
def paused(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def one_work_tab(stage):
    host = stage.home.host()
    page = Page(host, host.install("serial", TASK, DOM).script, "its page")
    for task in (tasks := fill(page, 1000)):
        page.call("task.addListener", id=task["id"])
    yield
    for task in tasks:
        host.begin("task.runNow", id=task["id"])
    for _ in tasks:
        host.reply(host.expect("task.trigger"))


def rare_slots(stage):
    yield
    stage.host.call("cron.next", crontab="0 9 1-30 once mon-sat", count=1000)


def big_import(stage):
    sources = [userscript(f"imported {n}", "@match *://unvisited.test/*") for n in range(1000)]
    yield
    scripts = [{"source": source, "enabled": False} for source in sources]
    stage.host.begin("data.import", format=1, scripts=scripts, tasks=[]).result()


def long_list(stage):
    for n in range(500):
        stage.host.create(f"long {n}", prompt="x" * 200_000)
    yield
    stage.host.call("task.list")


# Each gets ready, yields, and then does its harm.
ABUSES = [
    *(values, big_scripts, huge_tables, unclosed_tags, many_tasks, crowded_folder),
    *(full_histories, one_work_tab, rare_slots, big_import, long_list),
]


def measure():
    with fresh_home() as home, listening_page(home, 0, BYSTANDER) as stage:
        stage.heard()
        bystanders, log = stage.host.call("task.list"), home.state / "engine.log"
        for abuse in ABUSES:
            next(steps := abuse(stage))
            began, logged = time.time(), len(log.read_text("utf-8"))
            next(steps, None)
            took = time.time() - began
            time.sleep(max(SHORTEST_SECONDS - took, 0.3))
            runs = [run for task in bystanders for run in stage.host.runs(task) if "endtime" in run]
            runs = [run for run in runs if run["scheduledAt"] >= began * 1000]
            late = spread_of([run["data"] for run in runs if "data" in run])
            held = re.findall(
                r"WARNING (.*) held the engine for (\d+ ms)", log.read_text("utf-8")[logged:]
            )
            outcomes = dict(Counter(run["status"] for run in runs))
            yield f"{abuse.__name__} ({took:.1f} s): {late}; {outcomes}; overruns: {held or 'none'}"
