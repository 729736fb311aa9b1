"""Calls from a userscript, against the echo host behind the same extension."""

import contextlib
import json
import shlex
import sys
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.tools import compare, fill, fresh_home
from tests.support.browsers import PlainChromium
from tests.support.host import PROTOCOL, Page
from tests.support.site import Reply, Site
from tests.support.stage import TASK, Stage

ROUNDS = 6
TIMING = """
    const api = CAT.agent.task, [{id}] = await api.list(), times = [];
    const [what, count] = location.search.slice(1).split("=");
    const create = () => make(`${Math.random()}`);
    const set = (_, n) => GM.setValue(`${n}`, Math.random());
    const values = () => Promise.all(Array.from({length: 2000}, set));
    const call = {get: () => api.get(id), list: api.list, create, values}[what];
    await sleep(300);
    for (let n = 0; n < count; n++) {
      const start = performance.now();
      await call();
      times.push(performance.now() - start);
    }
    tell(times);
"""
# These give the page a clock of microseconds.
ISOLATED = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}


def register_echo_host(home, answers):
    home.catcron("install", "--no-service", "--user-data-dir", home.path / "chromium")
    table, launcher = home.path / "answers.json", home.path / "echo-host"
    table.write_text(json.dumps({k: json.dumps(v, separators=",:") for k, v in answers.items()}))
    command = [sys.executable, str(Path(__file__).with_name("echo_host.py")), str(table)]
    launcher.write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n")
    launcher.chmod(0o700)
    manifest = home.path / "chromium/NativeMessagingHosts/catcron.host.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"path": str(launcher)}))


def attaching(injection):
    """What a host sends to a browser that attaches."""
    return {
        "browser.attach": {"version": "echo", "protocol": PROTOCOL},
        "scripts.put": {"method": "scripts.put", "params": {"injection": injection}},
        "scripts.keep": {"method": "scripts.keep", "params": {"ids": [injection["script"]["id"]]}},
    }


def measure():
    with contextlib.ExitStack() as stack:
        home, echo_home = stack.enter_context(fresh_home()), stack.enter_context(fresh_home())
        site = stack.enter_context(contextlib.closing(Site()))
        site.pages["/"] = Reply("timing", headers=ISOLATED)
        ours = stack.enter_context(contextlib.closing(PlainChromium(home)))
        stage = Stage(home, ours, site)
        script = stage.install(
            "timing", "@match http://127.0.0.1/*", TASK, "@grant GM_setValue", body=TIMING
        )
        tasks = fill(Page(stage.host, script, "filling"), 1000)
        spy = home.host()
        [injection] = spy.attach()
        answers = {"task.list": tasks, "task.get": tasks[0], "task.create": tasks[0]}
        register_echo_host(echo_home, answers | attaching(injection))
        spy.close()
        echo = stack.enter_context(contextlib.closing(PlainChromium(echo_home, False)))
        echo.await_script(script)
        tabs = [browser.open("about:blank") for browser in (ours, echo)]
        for what, count in [("get", 300), ("list", 30), ("create", 200), ("values", 1)]:
            times = defaultdict(list)
            for tab in tabs * ROUNDS:
                tab.goto(site.url(f"/?{what}={count}"))
                times[tab] += stage.heard()
            yield compare(what, times[tabs[0]], "echo host", times[tabs[1]])
