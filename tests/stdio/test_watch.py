"""Watches in the real host: each mode, the command line, and what they wait for."""

import re
import threading
import time

import pytest

from tests.support.host import YEARLY, until
from tests.support.site import Reply


@pytest.fixture
def host(host):
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    return host


def test_a_listener_is_called_only_on_a_change_and_again_if_it_fails(host, site):
    task = host.create(watch={"url": site.url()})
    host.call("task.addListener", id=task["id"])
    assert "baseline" in host.run(task)["error"]
    assert "unchanged" in host.run(task)["error"]

    site.pages["/"] = "<p>away"
    for answer in (lambda request: host.fail(request, "oops"), host.reply):
        host.call("task.runNow", id=task["id"])
        request = host.expect("task.trigger")
        change = request["params"]["trigger"]["change"]
        assert change == {"diff": "@@ -1,1 +1,1 @@\n-home\n+away", "text": "away"}
        answer(request)
        until(lambda: "endtime" in host.runs(task)[0])

    pieces = host.call("watch.change", id=host.runs(task)[0]["id"])["pieces"]
    assert pieces[:2] == [{"kind": "removed", "text": "home"}, {"kind": "added", "text": "away"}]
    assert host.run(task)["status"] == "skipped"


def test_a_script_needs_the_grant_and_the_host_to_watch_in_the_browser(host):
    watch = {"url": "https://bank.test/", "browser": True}
    for name, line in (("no host", "@grant CAT.agent.dom"), ("no grant", "@connect bank.test")):
        task = host.install(name, "@grant CAT.agent.task", line).create(watch=watch)
        assert "@grant CAT.agent.dom and // @connect bank.test" in host.run(task)["error"]


def test_preview_prints_the_text_and_adds_nothing(home, host, site):
    site.pages["/"] = "<p id=a>5 yen \x1b[31m<time>9:00</time>"
    flags = ["--watch", site.url(), "--selector", "#a", "--ignore", "time", "--preview"]
    done = home.catcron("task", "add", "Price", "--crontab", YEARLY, *flags)
    assert done.stdout == "5 yen \\x1b[31m\n"
    assert host.call("task.list") == []


def test_a_page_that_swells_when_parsed_meets_the_worker_s_limit(host, site):
    # Each paragraph gets its own copy of every tag that was left open.
    site.pages["/"] = "<p>" + "".join(f"<b id={n}>" for n in range(900)) + "<p>x</p>" * 20_000
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    task = host.create(mode="notice", watch={"url": site.url()})
    assert re.search("1,024 MB of memory|over 15 s to read", host.run(task)["error"])
    site.pages["/"] = "<p>plain"
    assert host.run(task)["status"] == "skipped"


@pytest.mark.needs("unix")  # Where 127.1 is a third name for loopback.
def test_slow_sites_share_a_worker_and_are_read_again_if_it_dies(home, host, site):
    released = threading.Event()
    site.pages["/slow"] = lambda _: released.wait() and "<p>at last"
    names = ["127.0.0.1", "localhost", "127.1"]
    host.call("settings.set", changes={"allow_private_hosts": names})
    watches = [{"url": site.url("/slow", host=name)} for name in names * 2]
    tasks = [host.create(f"{n}", mode="notice", watch=each) for n, each in enumerate(watches)]
    try:
        for task in tasks:
            host.call("task.runNow", id=task["id"])
        until(lambda: len(site.visits) == 6)
        [worker] = home.processes("catcron.worker")
        worker.kill()
    finally:
        released.set()
    until(lambda: all(host.runs(task)[0]["status"] == "skipped" for task in tasks))
    assert len(site.visits) == 12


def test_waiting_for_a_turn_at_the_host_is_no_part_of_a_runs_time(host, site):
    site.pages["/slow"] = lambda _: time.sleep(0.5) or "<p>at last"
    options = {"mode": "notice", "watch": {"url": site.url("/slow")}, "timeoutSeconds": 5}
    tasks = [host.create(f"{n}", **options) for n in range(24)]
    for task in tasks:
        host.call("task.runNow", id=task["id"])
    until(lambda: all("endtime" in host.runs(task)[0] for task in tasks))
    assert {host.runs(task)[0]["status"] for task in tasks} == {"skipped"}


def test_pages_that_are_read_together_each_get_their_own_change(host, site):
    names = ["127.0.0.1", "localhost"]
    host.call("settings.set", changes={"allow_private_hosts": names})
    watches = [{"url": site.url(f"/{n}", names[n % 2]), "selector": f"#p{n}"} for n in range(40)]
    tasks = [host.create(f"{n}", mode="notice", watch=each) for n, each in enumerate(watches)]
    for word in ("old", "new"):
        site.pages |= {f"/{n}": f"{'<p>filler' * 500}<p id=p{n}>{word} {n}!" for n in range(40)}
        runs = [it.result(60) for it in [host.begin("task.run", id=task["id"]) for task in tasks]]
    assert [f"new {n}!" in run["result"] for n, run in enumerate(runs)] == [True] * 40


def test_watches_that_wait_to_try_again_hold_up_no_other(host, site):
    site.pages["/down"] = Reply("", 503)
    dead = [host.create(f"{n}", mode="notice", watch={"url": site.url("/down")}) for n in range(70)]
    for task in dead:
        host.call("task.runNow", id=task["id"])
    assert "baseline" in host.run(host.create(mode="notice", watch={"url": site.url()}))["error"]
    assert {host.runs(task)[0]["status"] for task in dead} == {"running"}


def test_a_slow_host_is_asked_twice_at_a_time_and_holds_up_no_other(host, site):
    released = threading.Event()
    site.pages["/slow"] = lambda _: released.wait() and "<p>at last"
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1", "localhost"]})
    slow = [host.create(f"{n}", mode="notice", watch={"url": site.url("/slow")}) for n in range(6)]
    try:
        for task in slow:
            host.call("task.runNow", id=task["id"])
        until(lambda: len(site.visits) >= 2)
        other = host.create(mode="notice", watch={"url": site.url(host="localhost")})
        assert host.run(other)["status"] == "skipped"
        assert [visit.path for visit in site.visits] == ["/slow", "/slow", "/"]
    finally:
        released.set()
    until(lambda: all(host.runs(task)[0]["status"] == "skipped" for task in slow))


def test_saving_on_the_command_line_takes_the_baseline_at_once(home, host, site):
    page = "<p>Tea: <b id=tea>${}</b><p>Pot: <b id=pot>${}</b>"
    site.pages["/"] = page.format(64, 70)
    flags = ["--watch", site.url(), "--selector", "#tea", "--as", "number", "--below", "50"]
    added = home.catcron("task", "add", "Price", "--crontab", YEARLY, "--mode", "notice", *flags)
    assert "It says “$64”, which does not meet the condition" in added.stderr

    home.catcron("task", "edit", "Price", "--pick", "#pot", "--reset", "below")
    (task,) = host.call("task.list")
    assert task["watch"] == {"url": site.url(), "target": {"pick": "#pot"}, "as": "number"}
    site.pages["/"] = page.format(64, 60)

    assert host.run(task)["result"].startswith("$70 → $60")


def test_a_listener_gets_the_new_items_and_a_repeated_create_keeps_what_was_learned(host, site):
    script = host.install("Posts", "@grant CAT.agent.task")
    watch = {"url": site.url(), "target": {"pick": "#old"}, "as": "items"}
    task = script.create(watch=watch)
    script.call("task.addListener", id=task["id"])
    site.pages["/"] = "<h1>Posts</h1><ul id=old><li>One</ul>"
    assert host.run(task)["status"] == "skipped"

    assert script.create(watch=watch)["id"] == task["id"]
    site.pages["/"] = "<h1>Posts</h1><ul id=renamed><li><a href=/2>Two</a><li>One</ul>"
    host.call("task.runNow", id=task["id"])
    request = host.expect("task.trigger")
    host.reply(request)

    data = {"added": [{"text": "Two", "link": site.url("/2")}], "removed": []}
    assert request["params"]["trigger"]["data"] == data
    assert until(lambda: host.runs(task)[0].get("data")) == data


def test_a_page_that_stalls_the_shared_worker_holds_up_no_other(host, site):
    # This selector takes the parser minutes, in one call.
    site.pages["/large"] = "<table>" + "<tr><td>x" * 200_000
    slow = {"url": site.url("/large"), "selector": "tr:nth-child(2) td"}
    large = host.create("large", mode="notice", watch=slow)
    host.call("task.runNow", id=large["id"])
    until(lambda: site.visits)
    site.pages["/"] = lambda _: time.sleep(1) or "<p>fine"
    small = host.create("small", mode="notice", watch={"url": site.url()}, timeoutSeconds=30)
    assert "baseline" in host.run(small)["error"]
    host.call("task.cancel", id=large["id"])
