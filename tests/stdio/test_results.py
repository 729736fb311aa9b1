"""How a run's result reaches a program, through a real host."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.host import Refused, until

GRANT = "@grant CAT.agent.task"


@pytest.mark.parametrize(
    ("returned", "kept"),
    [
        ("猫", {"result": "猫"}),
        ({"price": 0}, {"data": {"price": 0}}),
        (False, {"data": False}),
        (None, {}),
        ("x" * 1_000_001, {"result": "(The listener's value was over 1 MB, and was not kept.)"}),
    ],
    ids=["text", "object", "false", "nothing", "too large"],
)
def test_run_gives_the_ended_run_with_what_the_listener_returned(host, returned, kept):
    task = host.create(crontab="@manual")
    ended = host.begin("task.run", id=task["id"], input="go")
    host.call("task.addListener", id=task["id"])
    trigger = host.expect("task.trigger")
    assert (trigger["params"]["trigger"]["input"], ended.done()) == ("go", False)
    host.reply(trigger, returned)

    run = ended.result(30)
    assert run["status"] == "success"
    assert {name: run[name] for name in ("result", "data") if name in run} == kept
    assert host.runs(task) == [run]


def test_run_never_leaves_its_caller_waiting_for_a_run_that_has_gone(host):
    page = host.install("Caller", GRANT)
    cancelled, removed, abandoned = (page.create(name) for name in "abc")
    answers = [page.begin("task.run", id=task["id"]) for task in (cancelled, removed, abandoned)]

    host.call("task.cancel", id=cancelled["id"])
    assert answers[0].result(30)["status"] == "skipped"
    host.call("task.remove", id=removed["id"])
    assert answers[1].exception(30).code == "notFound"
    host.call("context.close", context="page")
    assert answers[2].exception(30).code == "disconnected"


def test_each_result_waits_for_a_listener_and_goes_to_one_page_once(home):
    host = home.host()
    page = host.install("Reader", GRANT)
    task = page.create(mode="notice", prompt="n", crontab="@manual")
    for number in "123":
        page.call("task.run", id=task["id"], input=number)
    with pytest.raises(Refused, match="no task"):
        host.install("Stranger", GRANT).call("task.addResultListener", id=task["id"])

    page.call("task.addResultListener", id=task["id"])
    host.fail(host.expect("task.result"), "frozen", "notDelivered")
    page.elsewhere("other").call("task.addResultListener", id=task["id"])
    host.reply(first := host.expect("task.result"))
    second = host.expect("task.result")
    home.processes("catcron.engine")[0].kill()
    until(lambda: host.process.poll() is not None)
    page = page.elsewhere("after", home.host())
    listener = page.call("task.addResultListener", id=task["id"])
    page.host.reply(third := page.host.expect("task.result"))

    heard = [
        (one["params"]["context"], one["params"]["run"]["result"]) for one in (first, second, third)
    ]
    assert heard == [("other", "n\n\n1"), ("other", "n\n\n2"), ("after", "n\n\n3")]
    page.call("task.removeListener", listenerId=listener)
    page.call("task.run", id=task["id"], input="4")
    page.elsewhere("last").call("task.addResultListener", id=task["id"])
    assert page.host.expect("task.result")["params"]["context"] == "last"


def test_an_update_that_drops_the_grant_pauses_the_tasks_until_it_is_back(host):
    task = host.install("Spender", GRANT).create(mode="internal")
    host.install("Spender", "@grant none")
    assert "no longer has // @grant" in host.call("task.get", id=task["id"])["pausedReason"]
    again = host.install("Spender", GRANT, body="// back").create(mode="internal")
    assert (again["id"], again["enabled"]) == (task["id"], True)


def test_cron_next_knows_every_kind_of_schedule(host):
    assert host.call("cron.next", crontab="@manual") == []
    assert host.call("cron.next", crontab="@every 90s", after=5, count=2) == [90_005, 180_005]
    assert host.call("cron.next", crontab="@at 1971-01-01 00:00Z", after=0) == [31_536_000_000]


def test_a_reminder_reaches_a_browser_that_opens_later(home, host):
    home.catcron("remind", "in 2s", "Feed", "the 猫")
    (task,) = host.call("task.list")
    until(lambda: host.runs(task))
    host.attach()
    assert host.expect("notice.show")["params"]["message"] == "Feed the 猫"


def test_task_run_prints_data_as_json(home, host):
    task = host.create("sum")
    host.call("task.addListener", id=task["id"])
    with ThreadPoolExecutor() as pool:
        command = pool.submit(home.catcron, "task", "run", "sum", "--input", "-", input="1 2")
        trigger = host.expect("task.trigger")
        host.reply(trigger, {"terms": trigger["params"]["trigger"]["input"].split()})
    assert json.loads(command.result().stdout) == {"terms": ["1", "2"]}


def test_a_page_that_turned_a_result_down_is_asked_again_after_the_next_run(host):
    task = host.create(mode="notice", notify=False)
    host.call("task.addResultListener", id=task["id"])
    first = host.call("task.run", id=task["id"])
    host.fail(host.expect("task.result"), "frozen", "notDelivered")
    host.call("task.run", id=task["id"])
    assert host.expect("task.result")["params"]["run"] == first
