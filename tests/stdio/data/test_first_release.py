"""What users stored with the first release opens whole."""

import contextlib
import json

import pytest

from tests.support.host import Page, until
from tests.support.model import say
from tests.support.releases import SHOP, Release, like, run_with_transcript

RELEASE = Release("first-release")
THEN, TASKS = RELEASE.answers, RELEASE.tasks
DIGEST = "朝のダイジェスト"
DIGEST_OPTIONS = {
    "mode": "internal",
    "prompt": "Write the digest.",
    "skills": ["web-search", "tea"],
    "notify": True,
    "timezone": "Asia/Tokyo",
}


@pytest.fixture
def open_release(home, model, site):
    site.pages["/price"] = SHOP
    with contextlib.ExitStack() as stack:
        yield lambda days: stack.enter_context(RELEASE.opened(home, site, days))


def test_everything_stored_is_found(open_release, site):
    host = open_release(days=0)
    for found, then in [
        (host.call("task.list"), RELEASE.answers_at(site)["tasks"]),
        (host.call("script.list"), THEN["scripts"]),
        ([run_with_transcript(host, each["run"]["id"]) for each in THEN["runs"]], THEN["runs"]),
        (host.call("usage.list")["rows"], THEN["usage"]),
        (host.call("model.list"), THEN["models"]),
        (host.call("skill.list")[1:], THEN["skills"]),
    ]:
        assert like(found, then) == then
    settings = host.call("settings.get")
    assert (settings.get("error"), settings["settings"]["daily_token_limit"]) == (None, 900_000)
    page = RELEASE.page(host, "Digest")
    assert page.call("gm.values") == {"seen": '["a","ニュース"]', "count": "3"}
    assert page.call("opfs.read", path="notes/today.md")["content"] == "お茶が値上がり\n"
    assert page.call("opfs.read", path="logo.bin", format="blob")["data"] == "AP8Q"


def test_repeated_creates_make_no_second_task_and_what_waited_arrives(open_release):
    host = open_release(days=0)
    digest, bank = RELEASE.page(host, "Digest"), RELEASE.page(host, "Bank")
    watch = {"url": "https://bank.test/", "selector": "#sum"}
    for task in [
        digest.create(DIGEST, **DIGEST_OPTIONS),
        digest.create("Ping", key="ping", catchUp=False),
        bank.create("Check in"),
        bank.create(
            "Balance", mode="internal", prompt="Report the balance.", watch=watch, enabled=False
        ),
        host.create("Once a day", crontab="* 9-17 once * *"),
    ]:
        assert like(task, TASKS[task["name"]]) == TASKS[task["name"]]

    bank.call("task.addListener", id=TASKS["Check in"]["id"])
    host.reply(host.expect("task.trigger"))
    until(lambda: [run["status"] for run in host.runs(TASKS["Check in"])] == ["success"])

    host.attach()
    shown = []
    for _ in range(2):
        host.reply(notice := host.expect("notice.show"))
        shown.append((notice["params"]["title"], notice["params"]["message"]))
    assert shown == [(DIGEST, "Tea is **dearer**."), ("Bank", "TypeError: sum is null")]
    assert len(host.call("task.list")) == len(TASKS)


def test_years_later_the_conversation_resumes_and_the_baseline_holds(open_release, model, site):
    model.script(say("Cheaper again."))
    host = open_release(days=1000)

    def caught_up(name):
        run = host.runs(TASKS[name])[0]
        return "scheduledAt" in run and "endtime" in run and run

    resumed = until(lambda: caught_up(DIGEST), seconds=90)
    assert (resumed["status"], resumed.get("result")) == ("success", "Cheaper again.")
    assert resumed["conversationId"] == TASKS[DIGEST]["conversationId"]
    recalled = json.dumps(model.requests[0]["messages"])
    assert "Tea is **dearer**." in recalled
    assert "notes/today.md" in recalled

    assert until(lambda: caught_up("Price"), seconds=90)["status"] == "skipped"
    site.pages["/price"] = SHOP.replace("980", "750")
    assert host.run(TASKS["Price"])["status"] == "success"
    assert "-980 円\n+750 円" in model.requests[-1]["messages"][-1]["content"][-1]["text"]


def test_its_export_is_imported(home, host):
    imported = json.loads(home.catcron("import", RELEASE.export, "--json").stdout)
    assert (imported["scripts"], imported["tasks"]) == (4, 8)
    assert {task["id"] for task in host.call("task.list")} == {t["id"] for t in THEN["tasks"]}
    saved = json.loads(RELEASE.export.read_text("utf-8"))
    page = Page(host, host.call("script.install", source=saved["scripts"][0]["source"]), "page")
    assert page.create(DIGEST, **DIGEST_OPTIONS)["id"] == TASKS[DIGEST]["id"]
