"""Triggers through the real life of pages, in each browser."""

import contextlib
import os
import signal

import psutil
import pytest

from tests.support.browsers import PlainChromium
from tests.support.host import until
from tests.support.stage import DOM, ON_SITE, TASK

BARRIER = 'await CAT.agent.task.addListener((await make("barrier")).id, () => {});'
LISTEN = (
    BARRIER
    + """
    const task = await make();
    await CAT.agent.task.addListener(task.id, () => tell(`ran in ${location.pathname}`));
    await tell("listening");
"""
)


@pytest.fixture(autouse=True)
def _pages(stage):
    for path in ("/a", "/b", "/c"):
        stage.site.pages[path] = f"<title>{path}</title>"


@pytest.fixture
def chromium_only(stage):
    if not isinstance(stage.browser, PlainChromium):
        pytest.skip("only Chromium freezes a tab on request")


def open_listening(stage, path):
    tab = stage.open(path)
    assert stage.heard() == "listening"
    return tab


def test_a_real_slot_reaches_one_of_three_tabs(stage):
    body = """
        const task = await make("task", {crontab: "* * * * * *"});
        await CAT.agent.task.addListener(task.id, (trigger) => tell({...trigger, at: Date.now()}));
    """
    stage.install("ticker", ON_SITE, TASK, body=body)
    for path in ("/a", "/b", "/c"):
        stage.open(path)
    last_opened = stage.task()["nextruntime"]
    triggers = [stage.heard()]
    while triggers[-1]["scheduledAt"] < last_opened + 2000:
        triggers.append(stage.heard())
    (task,) = stage.host.call("task.list")
    assert len({trigger["scheduledAt"] for trigger in triggers}) == len(triggers)
    for trigger in triggers:
        assert (trigger["taskId"], trigger["name"]) == (task["id"], "task")
        assert trigger["scheduledAt"] % 1000 == 0
        assert trigger["scheduledAt"] <= trigger["triggeredAt"] <= trigger["at"]


def test_every_listener_of_the_page_runs_and_a_rejection_is_the_runs_error(stage):
    body = """
        const {id} = await make();
        CAT.agent.task.addListener(id, () => { throw new Error("no stock"); });
        await CAT.agent.task.addListener(id, () => sleep(50).then(() => tell("second")));
        tell("listening");
    """
    stage.install("two", ON_SITE, TASK, body=body)
    open_listening(stage, "/a")
    run = stage.host.run(stage.task())
    assert stage.has_heard()
    assert (run["status"], run["error"]) == ("error", "no stock")


def test_a_trigger_waits_for_the_next_page_and_a_reload_listens_again(stage):
    stage.install("listener", ON_SITE, TASK, body=LISTEN)
    tab = open_listening(stage, "/a")
    tab.goto(stage.url("/", "other.test"))
    stage.host.call("task.runNow", id=stage.task()["id"])
    until(lambda: stage.host.runs(stage.task())[0]["status"] == "waiting")
    tab.goto(stage.url("/b"))
    assert {stage.heard(), stage.heard()} == {"listening", "ran in /b"}
    until(lambda: [run["status"] for run in stage.host.runs(stage.task())] == ["success"])


def test_a_page_back_from_the_cache_listens_without_running_again(stage):
    stage.install("listener", ON_SITE, TASK, body=LISTEN)
    tab = open_listening(stage, "/a")
    assert stage.heard_nothing_more()  # Firefox caches no page whose request is still open.
    tab.goto(stage.url("/", "other.test"))
    stage.host.call("task.runNow", id=stage.task()["id"])
    tab.back()
    assert stage.heard() == "ran in /a"
    until(lambda: [run["status"] for run in stage.host.runs(stage.task())] == ["success"])
    assert stage.heard_nothing_more()


def test_closing_the_page_in_mid_run_is_an_error_and_no_replay(stage):
    body = """
        await CAT.agent.task.addListener((await make()).id,
          async () => { await tell("started"); await new Promise(() => {}); });
        tell("listening");
    """
    stage.install("slow", ON_SITE, TASK, body=BARRIER + body)
    open_listening(stage, "/a")
    latest = open_listening(stage, "/b")
    stage.host.call("task.runNow", id=stage.task()["id"])
    assert stage.heard() == "started"
    stage.shut(latest)
    (run,) = until(lambda: [run for run in stage.host.runs(stage.task()) if "endtime" in run])
    assert run["status"] == "error"
    assert "closed" in run["error"]
    assert stage.heard_nothing_more()


def processes_of_pages(browser):
    if isinstance(browser, PlainChromium):
        children = psutil.Process(browser.devtools.process.pid).children(recursive=True)
        commands = {child: " ".join(child.cmdline()) for child in children}
        return [
            child
            for child, command in commands.items()
            if "--type=renderer" in command and "--extension-process" not in command
        ]
    with browser.driver.using_context("chrome"):
        script = "return gBrowser.selectedBrowser.browsingContext.currentWindowGlobal.osPid"
        return [psutil.Process(browser.driver.execute_script(script))]


def test_a_stuck_page_does_not_swallow_a_trigger_and_runs_it_once(stage):
    stage.install("stuck", ON_SITE, TASK, body=LISTEN)
    open_listening(stage, "/a")
    task = stage.task()
    with contextlib.ExitStack() as stuck:
        for process in processes_of_pages(stage.browser):
            process.suspend()
            stuck.callback(process.resume)
        stage.host.call("task.runNow", id=task["id"])
        # It has started by the next answer, and waits again once the page lets the offer lapse.
        stage.host.call("hello")
        until(lambda: stage.host.runs(task)[0]["status"] == "waiting")
    assert stage.heard() == "ran in /a"
    assert stage.heard_nothing_more()
    assert [run["status"] for run in stage.host.runs(task)] == ["success"]


@pytest.mark.usefixtures("chromium_only")
def test_a_frozen_tab_neither_swallows_a_trigger_nor_repeats_it(stage):
    stage.install("listener", ON_SITE, "@match *://other.test/*", TASK, body=LISTEN)
    awake = open_listening(stage, "/a")
    frozen = stage.open("/b", "other.test")
    assert stage.heard() == "listening"
    frozen.set_frozen(True)
    assert stage.host.run(stage.task())["status"] == "success"
    assert stage.heard() == "ran in /a"
    stage.shut(awake)
    frozen.set_frozen(False)
    assert stage.host.run(stage.task())["status"] == "success"
    assert stage.heard() == "ran in /b"
    assert stage.heard_nothing_more()


def test_a_discarded_tab_is_passed_over(stage):
    stage.install("listener", ON_SITE, TASK, body=LISTEN)
    open_listening(stage, "/a")
    create = f"chrome.tabs.create({{url: '{stage.url('/b')}', active: false}})"
    tab_id = stage.browser.in_extension(create)["id"]
    assert stage.heard() == "listening"
    stage.browser.in_extension(f"chrome.tabs.discard({tab_id})")
    discarded = until(lambda: stage.browser.in_extension("chrome.tabs.query({discarded: true})"))
    assert stage.host.run(stage.task())["status"] == "success"
    assert stage.heard() == "ran in /a"
    stage.browser.in_extension(f"chrome.tabs.remove({discarded[0]['id']})")


def test_a_frame_listens_until_it_is_removed(stage):
    stage.site.pages["/outer"] = f'<iframe src="{stage.url("/a")}"></iframe>'
    stage.install("listener", ON_SITE, TASK, body=LISTEN)
    tab = stage.open("/outer", "other.test")
    assert stage.heard() == "listening"
    assert stage.host.run(stage.task())["status"] == "success"
    tab.evaluate("document.querySelector('iframe').remove()")
    stage.host.call("task.runNow", id=stage.task()["id"])
    until(lambda: stage.host.runs(stage.task())[0]["status"] == "waiting")


@pytest.mark.parametrize("place", [ON_SITE, "@background"])
@pytest.mark.parametrize("victim", ["engine", "extension"])
def test_listeners_come_back_after_a_death_and_a_call_in_flight_rejects(stage, place, victim):
    body = f"""{LISTEN}
        await CAT.agent.dom.navigate(OTHER);
        const call = failure(CAT.agent.dom.waitFor("never", {{timeout: 100000}}));
        await tell("calling");
        tell((await call).code);
    """
    stage.install("survivor", place, TASK, DOM, body=body)
    open_listening(stage, "/a")
    assert stage.heard() == "calling"
    if victim == "engine":
        os.kill(stage.host.call("hello")["pid"], signal.SIGKILL)
        stage.host = stage.home.host()
    else:
        stage.browser.kill_background()
    # Firefox's background scripts live in the extension's background, and start again with it.
    restarts = (place, victim) == ("@background", "extension") and "Firefox" in repr(stage.browser)
    expected = ["listening", "calling"] if restarts else ["disconnected"]
    assert [stage.heard() for _ in expected] == expected
    assert stage.host.run(stage.task())["status"] == "success"
    assert stage.heard().startswith("ran in")
    work_tabs = "chrome.tabs.query({url: '*://other.test/*'})"
    until(lambda: len(stage.browser.in_extension(work_tabs)) == restarts)


def test_runs_due_together_read_their_own_pages_and_a_work_tab_gets_no_trigger(stage):
    body = """
        const tasks = [await make("/b"), await make("/c")];
        for (const task of tasks) {
          await CAT.agent.task.addListener(task.id, async ({name}) => {
            await CAT.agent.dom.navigate(SITE + name);
            await sleep(200);
            await tell([location.pathname, name, (await CAT.agent.dom.readPage()).title].join());
          });
        }
        if (location.pathname === "/a") tell("listening");
    """
    stage.install("reader", ON_SITE, TASK, DOM, body=body)
    tab = open_listening(stage, "/a")
    for task in stage.host.call("task.list"):
        stage.host.begin("task.runNow", id=task["id"])
    assert {stage.heard(), stage.heard()} == {"/a,/b,/b", "/a,/c,/c"}
    assert stage.host.run(stage.task("/b"))["status"] == "success"
    assert stage.heard() == "/a,/b,/b"
    assert tab.evaluate("location.pathname") == "/a"


def test_a_crontab_script_runs_its_body_with_no_tab_open(stage):
    stage.install(
        "cron", "@crontab * * * * * *", body="await tell('tick'); throw new Error('bad');"
    )
    assert [stage.heard(), stage.heard()] == ["tick", "tick"]
    assert stage.task("cron")["lastRunError"] == "bad"


def test_updating_and_disabling_a_background_script_need_no_restart(stage):
    def version(number):
        body = f"""
            await CAT.agent.task.addListener((await make()).id, () => tell("ran {number}"));
            tell("started {number}");
        """
        script = stage.install("daemon", "@background", TASK, body=body)
        assert stage.heard() == f"started {number}"
        return script

    version(1)
    script = version(2)
    stage.host.run(stage.task())
    assert stage.heard() == "ran 2"
    stage.host.call("script.setEnabled", id=script["id"], enabled=False)
    assert "nextruntime" not in stage.task()
    stage.host.call("script.setEnabled", id=script["id"], enabled=True)
    assert stage.heard() == "started 2"
