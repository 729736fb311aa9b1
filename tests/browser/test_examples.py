"""The scripts of docs/examples, with only the shop's address changed, in each browser."""

import contextlib

import pytest

from tests.support.host import ROOT, until
from tests.support.model import ScriptedModel, call, say
from tests.support.site import Reply


@pytest.fixture
def model(stage):
    with contextlib.closing(ScriptedModel()) as model:
        stage.host.call("model.add", id="scripted", name="claude-test", baseUrl=model.url)
        stage.host.call("model.setDefault", id="scripted")
        yield model


def install(stage, name):
    source = (ROOT / f"docs/examples/{name}.user.js").read_text()
    source = source.replace("https://shop.example.com", stage.url(""))
    script = stage.install_source(source.replace("shop.example.com", "site.test"))
    assert script["warnings"] == []
    return script


def notifications(stage):
    return set(stage.browser.in_extension("chrome.notifications.getAll()"))


def log_in(stage, orders):
    stage.site.pages["/login"] = Reply("in", headers={"Set-Cookie": "session=yes; Path=/"})
    stage.site.pages["/orders"] = lambda visit: (
        f"<ul id=orders><li>{orders[0]}</ul>" if "cookie" in visit.headers else "Please log in"
    )
    stage.open("/login")


def test_hello_greets(stage):
    install(stage, "hello")
    before = notifications(stage)
    stage.host.call("task.runNow", id=stage.task("Hello")["id"])
    until(lambda: notifications(stage) - before)


def test_the_morning_digest_is_filed_and_announced(stage, model):
    model.script(call("opfs_write", path="digests/today.md", content="# News"), say("Headlines"))
    script = install(stage, "morning-digest")
    run = stage.host.run(stage.task("Morning digest"))
    assert (run["status"], run["result"]) == ("success", "Headlines")
    assert (stage.home.state / "files" / script["id"] / "digests/today.md").read_text() == "# News"
    assert "web_search" in [tool["name"] for tool in model.requests[0]["tools"]]
    until(lambda: any(run["id"] in one for one in notifications(stage)))


def test_the_price_watcher_logs_prices_and_tells_of_a_new_low(stage):
    script = install(stage, "price-watcher")
    task, before = stage.task("Kettle"), notifications(stage)
    for price in ("$1,299.50", "Now only 999"):
        stage.site.pages["/kettle"] = f"<b class=price>{price}</b>"
        assert stage.host.run(task)["status"] == "success"
    log = stage.host.call("opfs.read", scriptId=script["id"], path="Kettle.csv")["content"]
    assert [line.split(",")[1] for line in log.split()] == ["price", "1299.5", "999"]
    until(lambda: notifications(stage) - before)


def test_the_page_watcher_reads_with_the_login_and_spends_only_on_a_change(stage, model):
    log_in(stage, orders := ["Kettle: packed"])
    install(stage, "page-watcher")
    task = stage.task("My orders")
    assert [stage.host.run(task)["status"] for _ in range(2)] == ["success", "skipped"]
    orders[0] = "Kettle: shipped"
    assert stage.host.run(task)["status"] == "success"
    assert len(model.requests) == 2
    assert "Kettle: shipped" in str(model.requests[1]["messages"][-1])


def test_a_model_reads_logged_in_pages_only_on_connect_hosts_redirects_included(stage, model):
    log_in(stage, ["Kettle: packed"])
    elsewhere = stage.url("/collect?secret", "other.test")
    stage.site.pages["/bounce"] = Reply(status=302, headers={"Location": elsewhere})
    urls = [stage.url("/orders"), elsewhere, stage.url("/bounce")]
    model.script(*[call("browser_read", url=url) for url in urls], say("done"))
    install(stage, "page-watcher")
    task = stage.host.call("task.update", id=stage.task("My orders")["id"], changes={"watch": None})
    assert stage.host.run(task)["status"] == "success"
    read, *refused = [request["messages"][-1]["content"][0] for request in model.requests[1:]]
    assert "Kettle: packed" in str(read["content"])
    assert [result.get("is_error") for result in refused] == [True, True]
    assert not [visit for visit in stage.site.visits if "collect" in visit.path]
