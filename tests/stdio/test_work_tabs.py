"""Scripts that share a browser, with the test playing the browser."""

import pytest

from tests.support.host import Refused, until
from tests.support.model import call
from tests.support.stage import DOM, OPFS, TASK

WORK_TAB = 7


@pytest.fixture
def page(host):
    """A script that has opened its work tab."""
    host.attach()
    page = host.install("reader", TASK, DOM, OPFS)
    navigation = page.begin("dom.navigate", url="https://a.example/")
    host.reply(host.expect("tab.open"), WORK_TAB)
    host.reply(host.expect("tab.navigate"))
    navigation.result(30)
    return page


def test_a_work_tab_does_not_exist_to_another_script(host, page):
    with pytest.raises(Refused, match="no tab 7"):
        host.install("other", DOM).call("dom.readPage", tabId=WORK_TAB)
    page.begin("dom.readPage", tabId=WORK_TAB)
    assert host.expect("tab.readSource")["params"]["tabId"] == WORK_TAB


def test_the_next_run_waits_for_a_cancelled_callback_to_leave_the_work_tab(host, page):
    first, second = page.create("first"), page.create("second")
    for task in (first, second):
        page.call("task.addListener", id=task["id"])
        page.call("task.runNow", id=task["id"])
    cancelled = host.expect("task.trigger")
    host.call("task.cancel", id=first["id"])
    assert [host.runs(task)[0]["status"] for task in (first, second)] == ["error", "waiting"]
    assert host.runs(second)[0]["status"] == "waiting"

    host.reply(cancelled)

    assert host.expect("task.trigger")["params"]["trigger"]["name"] == "second"
    assert host.runs(first)[0]["error"] == "cancelled"


def test_one_script_cannot_use_up_the_others_allowance_of_calls(host, page):
    for _ in range(1000):
        page.begin("dom.waitFor", selector="p")
    with pytest.raises(Refused, match="1,000 calls under way"):
        page.call("opfs.list")
    assert host.install("other", OPFS).call("opfs.list") == []


def test_a_page_that_closes_during_a_request_stays_closed(host):
    host.attach()
    page = host.install("visitor", DOM)
    answer = page.begin("dom.navigate", url="https://a.example/")
    request = host.expect("tab.open")
    host.call("context.close", context=page.context)
    host.fail(request, "no window is open")
    assert answer.exception(30)

    opened = [
        host.begin("context.open", context=f"{n}", token=page.script["token"])
        for n in range(10_001)
    ]

    assert [n for n, reply in enumerate(opened) if reply.exception(30)] == [10_000]


@pytest.mark.warm_engine
def test_a_tab_that_opens_after_its_run_was_cancelled_is_closed(host, model):
    host.attach()
    host.call("model.add", id="scripted", name="claude-test", baseUrl=model.url)
    model.script(call("browser_read", url="https://a.example/"))
    page = host.install("reader", TASK, DOM, "@connect a.example")
    task = page.create(mode="internal", modelId="scripted")
    page.call("task.runNow", id=task["id"])
    opening = host.expect("tab.open")
    host.call("task.cancel", id=task["id"])
    until(lambda: "endtime" in host.runs(task)[0])
    host.reply(opening, WORK_TAB)
    assert host.expect("tab.close")["params"] == {"tabId": WORK_TAB}
