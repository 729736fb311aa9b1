"""From a cron slot to the listener in a page."""

import contextlib
import threading

from tests.benchmarks.tools import fill, fresh_home, spread_of
from tests.support.browsers import PlainChromium
from tests.support.model import ScriptedModel
from tests.support.site import Site
from tests.support.stage import ON_SITE, TASK, Stage

SLOTS = 200
LISTENER = """
    const task = await make("each second", {crontab: "* * * * * *"});
    let skip = 3;
    await CAT.agent.task.addListener(task.id, ({scheduledAt}) => {
      const now = Date.now();
      if (skip-- <= 0) setTimeout(tell, 300, [scheduledAt, now]);
    });
"""
POLL = """{
    globalThis.polls = [];
    chrome.alarms.onAlarm.addListener(({name}) => name === "poll" && polls.push(Date.now()));
    chrome.alarms.create("poll", {periodInMinutes: 1});
}"""


@contextlib.contextmanager
def listening_page(home, stored, body=LISTENER):
    with contextlib.closing(Site()) as site, contextlib.closing(PlainChromium(home)) as browser:
        stage = Stage(home, browser, site)
        fill(stage.host, stored)
        stage.install("listener", ON_SITE, TASK, body=body)
        stage.open()
        yield stage


def listen(stage, slots):
    heard = dict(stage.heard() for _ in range(slots))
    return list(heard), [now - slot for slot, now in heard.items()]


@contextlib.contextmanager
def internal_runs_going(host):
    """Three tasks, each run again as soon as it ends, which keeps both cores busy."""
    stopping, runs = threading.Event(), []

    def keep_running(task):
        while not stopping.wait(0.1):
            if all("endtime" in run for run in host.call("task.listRuns", id=task["id"], limit=1)):
                host.call("task.runNow", id=task["id"])
        runs.extend(run["status"] for run in host.runs(task))

    tasks = [host.create(f"agent {n}", mode="internal") for n in range(3)]
    threads = [threading.Thread(target=keep_running, args=[task]) for task in tasks]
    for thread in threads:
        thread.start()
    try:
        yield runs
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


def measure():
    with fresh_home() as home, contextlib.closing(ScriptedModel()) as model:
        home.env |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "benchmark"}
        with listening_page(home, 10_000) as stage:
            stage.browser.in_extension(POLL)
            slots, late = listen(stage, SLOTS)
            yield f"10,000 tasks, {SLOTS} slots: {spread_of(late)}"
            with internal_runs_going(stage.host) as runs:
                _, late = listen(stage, SLOTS)
            yield f"during {runs.count('success')} internal runs: {spread_of(late)}"
            polls = stage.browser.in_extension("polls")
            waits = [min(poll - slot for poll in polls if poll >= slot) for slot in slots]
            yield f"the first slots, had they waited for a 60 s alarm: {spread_of(waits)}"


def measure_body():
    """The body is not told its slot, but each is on a whole second."""
    body = "const now = Date.now(); await sleep(300); tell(now % 1000);"
    with fresh_home() as home, contextlib.closing(Site()) as site:
        with contextlib.closing(PlainChromium(home)) as browser:
            stage = Stage(home, browser, site)
            stage.install("body", "@crontab * * * * * *", body=body)
            late = [stage.heard() for _ in range(3 + SLOTS // 2)][3:]
        yield f"a @crontab body, {len(late)} slots: {spread_of(late)}"
