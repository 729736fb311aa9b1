"""Results on their way to channels, through a real host, engine, worker and keyring."""

import contextlib
import json
import threading

import pytest
from msgspec import to_builtins

from catcron.protocol.reasons import Why
from tests.support.host import Refused, until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.site import Reply
from tests.support.stage import TASK


def address(site, name):
    site.pages.setdefault(f"/s3cret-{name}", "ok")
    return f"json://127.0.0.1:{site.port}/s3cret-{name}"


def add(host, site, name, **more):
    return host.call("channel.add", name=name, url=address(site, name), inFile=True, **more)


def heard(site, name):
    bodies = [json.loads(visit.body) for visit in site.visits if visit.path == f"/s3cret-{name}"]
    return [(body["title"], body["message"], body["type"]) for body in bodies]


def remind(host, *channels, text="Stretch."):
    task = host.create("Reminder", mode="notice", prompt=text, deliver=list(channels))
    host.run(task)
    return task


def deliveries(host, task):
    return {each.pop("channel"): each for each in host.runs(task)[0]["deliveries"]}


def test_an_address_is_kept_in_the_keyring_and_shown_nowhere(home, site):
    with contextlib.closing(KeyringDaemon(home)) as keyring:
        host = home.host()
        home.catcron("channel", "add", "電話", input=f"{address(site, 'a')}\r\n")
        task = remind(host, "電話")
        until(lambda: deliveries(host, task) == {"電話": {"status": "sent"}})
        assert heard(site, "a") == [("Reminder", "Stretch.", "info")]
        shown = [host.call(method) for method in ("channel.list", "settings.get", "data.export")]
        assert shown[0] == [{"name": "電話", "service": "JSON", "failures": False, "pending": 0}]
        assert "s3cret" not in json.dumps(shown)
        for file in filter(lambda path: path.is_file(), home.state.rglob("*")):
            assert b"s3cret" not in file.read_bytes(), file

        assert host.call("channel.remove", name="電話") is True
        (home.state / "settings.toml").write_text('[channels."電話"]')
        with pytest.raises(Refused, match="has no address"):
            host.call("channel.test", name="電話")

        host.call("channel.add", name="電話", url=address(site, "a"))
        keyring.lock()
        host.run(task)
        assert "keyring" in until(lambda: deliveries(host, task)["電話"].get("error"))


def test_a_script_can_name_a_channel_and_nothing_more(host, site):
    add(host, site, "phone")
    page = host.install("s", TASK)
    assert page.create(deliver=["phone"])["deliver"] == ["phone"]
    with pytest.raises(Refused, match="deliver: “fax” is not in"):
        page.create(deliver=["phone", "fax"])
    for method in ("channel.list", "channel.add", "channel.test", "settings.get", "data.export"):
        with pytest.raises(Refused, match="may not call"):
            page.call(method)


def test_masked_settings_can_be_sent_back_without_losing_an_address(host, site):
    add(host, site, "phone")
    shown = host.call("settings.get")["settings"]
    assert shown["channels"] == {"phone": {"url": "json://…"}}
    host.call("settings.set", changes=shown | {"max_parallel_runs": 2})
    with pytest.raises(Refused, match="secret part left out"):
        host.call("settings.set", changes={"channels": shown["channels"] | {"more": {}}})
    host.call("channel.test", name="phone")


def test_a_channel_that_hangs_or_refuses_delays_no_other_and_catches_up(home, host, site):
    answer = threading.Event()
    site.pages["/s3cret-hung"] = lambda _: answer.wait(60) and "ok"
    site.pages["/s3cret-down"] = Reply(status=503)
    host.call("channel.add", name="hung", url=f"{address(site, 'hung')}?rto=60", inFile=True)
    add(host, site, "down")
    host.call("channel.add", name="notes", folder="~/Notes")
    task = remind(host, "hung", "down", "notes", "notes")

    refusal = "JSON did not take the message: HTTP 503 Service Unavailable"
    reason = to_builtins(Why.notTaken("JSON", "HTTP 503 Service Unavailable"))
    waiting = {
        "hung": {"status": "pending"},
        "down": {"status": "pending", "error": refusal, "reason": reason},
    }
    until(lambda: deliveries(host, task) == waiting | {"notes": {"status": "sent"}})
    assert [note.read_text()[-9:] for note in home.path.glob("Notes/*")] == ["Stretch.\n"]
    assert host.call("channel.list")[1]["error"] == refusal
    assert host.call("channel.list")[1]["reason"] == reason
    assert "s3cret" not in (home.state / "engine.log").read_text()

    answer.set()
    site.pages["/s3cret-down"] = "ok"
    until(lambda: {each["status"] for each in deliveries(host, task).values()} == {"sent"})


def test_one_worker_sends_one_message_after_another(home, host, site):
    add(host, site, "phone")
    senders = home.processes("catcron.worker")
    for _ in range(2):
        host.call("channel.test", name="phone")
    assert len(heard(site, "phone")) == 2
    assert home.processes("catcron.worker") == senders != []


def test_a_message_outlives_its_task_a_kill_and_the_last_client(home, host, site):
    site.pages["/s3cret-phone"] = Reply(status=500)
    add(host, site, "phone")
    host.call("task.remove", id=remind(host, "phone")["id"])
    until(lambda: "error" in host.call("channel.list")[0])
    home.processes("catcron.engine")[0].kill()
    host.process.wait(30)
    site.visits.clear()
    site.pages["/s3cret-phone"] = "ok"

    host = home.host()
    host.call("hello")
    host.close()

    until(lambda: not home.processes("catcron.engine"))
    assert heard(site, "phone") == [("Reminder", "Stretch.", "info")]


def test_after_a_kill_a_message_resumes_and_the_next_one_follows_it(home, host, site):
    taken, is_limited = [], True

    def take(visit):
        if taken and is_limited:
            return Reply(status=429)
        taken.append(json.loads(visit.body)["title"])
        return "ok"

    site.pages["/s3cret-phone"] = take
    add(host, site, "phone")
    task = remind(host, "phone", text="word " * 15_000)
    until(lambda: "error" in deliveries(host, task)["phone"])
    host.run(host.call("task.update", id=task["id"], changes={"prompt": "short"}))
    until(lambda: len(site.visits) >= 3)
    home.processes("catcron.engine")[0].kill()
    host.process.wait(30)
    is_limited = False

    host = home.host()
    until(lambda: deliveries(host, task)["phone"] == {"status": "sent"})
    assert taken == ["Reminder [1/3]", "Reminder [2/3]", "Reminder [3/3]", "Reminder"]


def test_a_redirected_webhook_fails_its_test(host, site):
    site.pages["/s3cret-phone"] = Reply("", 301, {"Location": "/"})
    add(host, site, "phone")
    with pytest.raises(Refused, match="redirects"):
        host.call("channel.test", name="phone")


def test_removing_a_channel_fails_what_was_pending_and_later_runs_say_so(host, site):
    site.pages["/s3cret-phone"] = Reply(status=500)
    add(host, site, "phone")
    task = remind(host, "phone")
    until(lambda: "error" in deliveries(host, task)["phone"])
    host.call("channel.remove", name="phone")
    failed = {"phone": {"status": "failed", "error": "there is no such channel"}}
    failed["phone"]["reason"] = to_builtins(Why.channelGone())
    until(lambda: deliveries(host, task) == failed)
    host.run(host.call("task.update", id=task["id"], changes={"name": "Renamed"}))
    until(lambda: deliveries(host, task) == failed)


def test_a_failures_channel_hears_of_any_task_once_and_of_its_recovery(host, site):
    add(host, site, "alarm", failures=True)
    task = host.create("Check in")
    host.call("task.addListener", id=task["id"])
    for error in (None, "no button", "no button", None, None):
        host.call("task.runNow", id=task["id"])
        trigger = host.expect("task.trigger")
        host.fail(trigger, error) if error else host.reply(trigger, "private")
        until(lambda: "endtime" in host.runs(task)[0])
    until(lambda: host.call("channel.list")[0]["pending"] == 0)
    assert heard(site, "alarm") == [
        ("Check in", "Failed: no button", "failure"),
        ("Check in", "Working again.", "info"),
    ]


def test_the_command_line_shows_how_each_delivery_stands(home, host, site):
    site.pages["/s3cret-down"] = Reply(status=404)
    add(host, site, "down")
    home.catcron("channel", "add", "notes", "--folder", "Notes", cwd=home.path)
    host.create("Reminder", mode="notice", prompt="Stretch.", deliver=["notes", "down"])
    ran = home.catcron("task", "run", "Reminder")
    assert (ran.stdout, len(list(home.path.glob("Notes/*.md")))) == ("Stretch.\n", 1)
    for output in (ran.stderr, home.catcron("task", "runs", "Reminder").stdout):
        assert "sent to notes" in output
        assert "waiting to be sent to down: JSON did not take the message: HTTP 404" in output
