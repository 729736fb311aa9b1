"""A background script that never lets go of its thread, in each browser."""

import pytest

from tests.support.browsers import PlainChromium
from tests.support.host import until
from tests.support.stage import TASK

BYSTANDER = """
    await CAT.agent.task.addListener((await make()).id, () => "ran");
    setInterval(() => {}, 1);
    await tell("listening");
"""


def test_a_spinning_script_is_switched_off_and_named_and_the_others_go_on(stage):
    stage.install("bystander", "@background", TASK, body=BYSTANDER)
    assert stage.heard() == "listening"
    notices = set(stage.browser.in_extension("chrome.notifications.getAll()"))
    body = "await (await tell('spinning')).text(); for (;;) try { while (1); } catch {}"
    spinner = stage.install("spinner", "@background", body=body)
    assert stage.heard() == "spinning"

    def enabled():
        return [script["name"] for script in stage.host.call("script.list") if script["enabled"]]

    until(lambda: enabled() == ["bystander"], seconds=90)
    assert stage.host.run(stage.task())["result"] == "ran"
    assert any("was switched off" in error for error in stage.errors(spinner))
    until(lambda: set(stage.browser.in_extension("chrome.notifications.getAll()")) - notices)
    assert "“spinner” was switched off" in stage.home.catcron("doctor", check=False).stdout

    stage.install("spinner", "@background", body="tell('mended')")
    stage.host.call("script.setEnabled", id=spinner["id"], enabled=True)
    until(lambda: stage.heard() == "mended")
    assert "spinner" not in stage.home.catcron("doctor", check=False).stdout


def test_time_asleep_does_not_count_against_a_loop(stage):
    """The guard alone, on a clock that jumps an hour and then runs on."""
    if not isinstance(stage.browser, PlainChromium):
        pytest.skip("one browser is enough")
    source = stage.browser.in_extension("fetch('/sandbox/loop-guard.js').then((it) => it.text())")
    seconds_until_stopped = stage.open().evaluate(f"""{source}
        let time = 0, awake = 0, stuckAt;
        performance.now = () => time;
        const guard = catcronLoopGuard(() => stuckAt = awake);
        try {{
          for (;; time++, awake++) {{ guard(); if (awake === 500) time += 3600000; }}
        }} catch {{}}
        Math.round(stuckAt / 1000)""")
    assert seconds_until_stopped == 14


def test_calls_do_not_hurry_the_next_try_at_a_host_that_fails_at_start(stage):
    """A second copy of the module, with the browser's port and timers stood in for."""
    if not isinstance(stage.browser, PlainChromium):
        pytest.skip("one browser is enough")
    counts, waits = stage.browser.in_extension("""(async () => {
        const host = await import("/background/host.js");
        const real = [chrome.runtime.connectNative, setTimeout], timers = [], counts = [];
        let connections = 0;
        chrome.runtime.connectNative = () => (connections++, {postMessage() {},
          onMessage: {addListener() {}}, onDisconnect: {addListener: (go) => queueMicrotask(go)}});
        globalThis.setTimeout = (go, ms) => timers.push({go, ms});
        for (let round = 0; round < 4; round++) {
          for (let call = 0; call < 50; call++) await host.request("task.list").catch(() => {});
          counts.push(connections);
          timers.at(-1).go();
        }
        await null;
        [chrome.runtime.connectNative, globalThis.setTimeout] = real;
        return [counts, timers.map(({ms}) => ms)];
    })()""")
    assert counts == [1, 2, 3, 4]
    assert waits[:4] == [250, 500, 1000, 2000]
