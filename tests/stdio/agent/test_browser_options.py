"""`browserHosts` and `browserActs`, as they are given."""

import json

import pytest

from tests.support.host import Refused, until
from tests.support.model import say
from tests.support.stage import DOM, TASK


def test_hosts_are_understood_as_people_type_them(home):
    typed = [" Example.COM", "https://example.com/a?b", "*.example.com", "bücher.de:8443", "[::1]"]
    flags = [word for host in typed for word in ("--browser-host", host)]
    added = home.catcron(
        "task",
        "add",
        "t",
        "--crontab",
        "@manual",
        "--prompt",
        "p",
        "--browser-acts",
        "--json",
        *flags,
    )
    task = json.loads(added.stdout)
    assert task["browserHosts"] == ["example.com", "xn--bcher-kva.de", "::1"]
    assert task["browserActs"] is True


def test_what_names_no_one_host_is_refused(host):
    for typed in ("*", "a.com b.com", "https://a.com@b.com/", "file:///a", "a..com"):
        with pytest.raises(Refused, match=r"^browserHosts: .* is not one host"):
            host.create(mode="internal", browserHosts=[typed])
    with pytest.raises(Refused, match=r"^browserActs: "):
        host.create(mode="internal", browserActs=True)


def test_a_script_cannot_name_hosts_beyond_its_header(host):
    page = host.install("s", TASK, DOM, "@connect a.example")
    with pytest.raises(Refused, match="@connect"):
        page.create(mode="internal", browserHosts=["b.example"])
    task = page.create(mode="internal")
    with pytest.raises(Refused, match="@connect"):
        page.call("task.update", id=task["id"], changes={"browserHosts": ["b.example"]})


@pytest.mark.warm_engine
def test_clicking_and_filling_are_offered_only_with_browser_acts(model, host):
    host.attach()
    for acts in (False, True):
        model.script(say("done"))
        host.run(host.create(mode="internal", browserHosts=["a.example"], browserActs=acts))
    assert [
        [tool["name"] for tool in request["tools"] if tool["name"].startswith("browser")]
        for request in model.requests[:2]
    ] == [["browser_read"], ["browser_click", "browser_fill", "browser_press", "browser_read"]]


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "internal", "browserHosts": ["a.example"]},
        {"mode": "notice", "watch": {"url": "https://a.example/", "browser": True}},
    ],
)
@pytest.mark.warm_engine
def test_a_run_that_needs_the_browser_waits_for_one(model, host, options):
    model.script(say("done"))
    task = host.create(**options)
    host.call("task.runNow", id=task["id"])
    assert host.call("task.table", taskId=task["id"])["rows"][0]["waitsFor"] == "browser"
    host.attach()
    until(lambda: host.runs(task)[0]["status"] != "waiting")
