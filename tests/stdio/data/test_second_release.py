"""What users stored with the second release opens whole."""

import contextlib
import json
import re
import sqlite3

from tests.support.host import YEARLY, until
from tests.support.releases import SHOP, Release, like, run_with_transcript
from tests.support.site import Reply

RELEASE = Release("second-release")
TASKS = RELEASE.tasks
DIGEST = "朝のダイジェスト"
DIGEST_OPTIONS = {
    "key": "digest",
    "mode": "internal",
    "prompt": "Write teh digest.",
    "skills": ["web-search"],
    "timezone": "Asia/Tokyo",
}


def feed(*titles):
    items = "".join(
        f"<item><title>{title}</title><link>https://tea.example/{title.lower()}</link>"
        f"<guid>{title}</guid></item>"
        for title in titles
    )
    body = f'<rss version="2.0"><channel><title>Tea news</title>{items}</channel></rss>'
    return Reply(body, headers={"Content-Type": "application/rss+xml"})


def test_everything_stored_is_found(home, site):
    then = json.dumps(RELEASE.answers_at(site))
    then = json.loads(then.replace("me:address-password-1@", "…@"))
    digest = TASKS[DIGEST]["scriptId"]
    site.pages["/desk"] = Reply("", 503)  # As then, since its message may be tried again meanwhile.
    with RELEASE.opened(home, site) as host:
        page = RELEASE.page(host, "Digest")
        found = {
            "tasks": host.call("task.list"),
            "scripts": host.call("script.list"),
            "runs": [run_with_transcript(host, each["run"]["id"]) for each in then["runs"]],
            "usage": host.call("usage.list")["rows"],
            "models": host.call("model.list"),
            "skills": host.call("skill.list")[1:],
            "channels": host.call("channel.list"),
            "mcp": host.call("mcp.list"),
            "config": {each: host.call("script.config", id=each) for each in then["config"]},
            "values": page.call("gm.values"),
            "log": host.call("script.log", id=digest),
            "conversations": host.call("conversation.list", scriptId=digest),
            "messages": page.call("conversation.messages", id="tea"),
        }
        for name, answer in found.items():
            assert like(answer, then[name]) == then[name], name
        for run_id, change in RELEASE.answers["changes"].items():
            assert like(host.call("watch.change", id=run_id), change) == change
        settings = host.call("settings.get")
        assert (settings.get("error"), settings["settings"]["daily_token_limit"]) == (None, 900_000)
        assert page.call("opfs.read", path="notes/today.md")["content"] == "お茶が値上がり\n"
        assert host.call("opfs.read", path="by-hand.txt")["content"] == "No task wrote this.\n"


def test_its_runs_are_results_that_can_be_searched_and_none_is_unread(home, site):
    with RELEASE.opened(home, site) as host:
        news = host.call("run.list", news=True)
        found = host.call("run.list", search="stand up")
        assert host.call("run.list", unread=True) == []
    assert TASKS[DIGEST]["id"] in {run["taskId"] for run in news}
    assert {run["taskId"] for run in found} == {TASKS["Stretch"]["id"]}


def test_repeated_creates_keep_the_users_edits_and_the_baselines_hold(home, site):
    site.pages |= {"/price": SHOP, "/feed": feed("Matcha", "Sencha")}
    site.pages["/orders"] = lambda visit: "address-token-1" in visit.path and "<p>Order 7: packed"
    with RELEASE.opened(home, site) as host:
        digest = RELEASE.page(host, "Digest")
        for task in [
            digest.create(DIGEST, crontab=YEARLY, **DIGEST_OPTIONS),
            digest.create("Ping"),
            host.create("Stretch", mode="notice", prompt="Stand up.", deliver=["desk"]),
        ]:
            assert like(task, TASKS[task["name"]]) == TASKS[task["name"]]

        for name in ("Price", "News", "Orders"):
            assert "unchanged" in host.run(TASKS[name])["error"]
        site.pages |= {"/price": SHOP.replace("980", "750"), "/feed": feed("Bancha", "Matcha")}
        assert "750" in host.run(TASKS["Price"])["result"]
        news = host.run(TASKS["News"])["result"]
        assert ("Bancha" in news, "Matcha" in news) == (True, False)


def test_updates_of_its_scripts_keep_the_users_edits(home, site):
    with RELEASE.opened(home, site) as host:
        mended = DIGEST_OPTIONS | {"prompt": "Write the digest."}
        task = RELEASE.page(host, "Digest").create(DIGEST, crontab=YEARLY, **mended)
        assert task["prompt"] == mended["prompt"]
        for option in ("id", "crontab", "deliver", "modelId"):
            assert task[option] == TASKS[DIGEST][option]

        check_in = TASKS["Check in"]
        source = host.call("script.source", id=check_in["scriptId"])["source"]
        source = re.sub("@crontab .*", "@crontab 5 5 * * *", source)
        assert host.call("script.review", source=source)["replacesEdits"] == "maybe"
        host.call("script.install", source=source)
        task = host.call("task.get", id=check_in["id"])
        assert task["crontab"] == "5 5 * * *"
        for option in ("deliver", "timeoutSeconds"):
            assert task[option] == check_in[option]


def test_what_waited_arrives(home, site):
    site.pages |= {"/desk": "ok", "/later": "<p>here at last"}
    with RELEASE.opened(home, site, days=0.25) as host:
        RELEASE.page(host, "Check in").call("task.addListener", id=TASKS["Check in"]["id"])
        host.reply(host.expect("task.trigger"))
        until(lambda: [run["status"] for run in host.runs(TASKS["Check in"])] == ["success"])

        retry = until(lambda: "endtime" in (run := host.runs(TASKS["Retried"])[0]) and run)
        assert (retry["attempt"], retry["status"]) == (2, "skipped")

        until(lambda: host.runs(TASKS["Stretch"])[0]["deliveries"][0]["status"] == "sent")
        told = [json.loads(visit.body)["message"] for visit in site.visits if visit.path == "/desk"]
        assert told == ["Stand up."]


def test_a_task_that_it_paused_for_an_upgrade_under_its_engine_is_resumed(home, site):
    RELEASE.copy_to(home, site)
    causes = {"Failing": "the worker process died", "Prices report": "HTTP 400"}
    with contextlib.closing(sqlite3.connect(home.state / "catcron.db")) as sql, sql:
        for name, cause in causes.items():
            reason = f"Paused after 10 failures in a row. The last: {cause}"
            changes = {"enabled": False, "nextruntime": None, "pausedReason": reason}
            sql.execute(
                "UPDATE tasks SET paused = 1, wake_at = NULL, task = json_patch(task, ?)"
                " WHERE name = ?",
                (json.dumps(changes), name),
            )
    with RELEASE.opened(home, site) as host:
        resumed, other = (host.call("task.get", id=TASKS[name]["id"]) for name in causes)
        assert like(resumed, TASKS["Failing"]) == TASKS["Failing"]
        assert "pausedReason" not in resumed
        assert not other["enabled"]


def test_its_export_is_imported(home, host):
    imported = json.loads(home.catcron("import", RELEASE.export, "--json").stdout)
    assert (imported["scripts"], imported["tasks"], imported["skills"]) == (3, len(TASKS), 1)
    tasks = {task["name"]: task for task in host.call("task.list")}
    for name, task in tasks.items():
        for option in ("id", "crontab", "deliver", "modelId", "prompt"):
            assert task.get(option) == TASKS[name].get(option)
    assert "address-password-1" not in json.dumps(tasks)
    assert host.call("model.list") == RELEASE.answers["models"]
    for path, content in (("rain.txt", "3 mm\n"), ("by-hand.txt", "No task wrote this.\n")):
        assert host.call("opfs.read", path=path)["content"] == content
