"""What a browser is sent when scripts change, with the test playing the browser."""

import json

import pytest

from tests.support.host import PROTOCOL, YEARLY, Refused
from tests.support.stage import ON_SITE, TASK

BIG = "//" + "x" * 6_000_000


def next_round(host):
    """The code of each script that was sent, by name, and the ids to keep."""
    injections, ids = host.take_scripts()
    return {each["script"]["name"]: each["code"] for each in injections}, ids


def test_only_what_changed_is_sent(host):
    bodies = {"a": BIG, "b": BIG, "small": ""}
    ids = [host.install(name, ON_SITE, body=body).script["id"] for name, body in bodies.items()]
    assert [each["script"]["id"] for each in host.attach()] == ids
    for _ in range(3):
        host.call("script.setEnabled", id=ids[2], enabled=False)
        assert next_round(host) == ({}, ids[:2])
        host.call("script.setEnabled", id=ids[2], enabled=True)
        sent, kept = next_round(host)
        assert (list(sent), kept) == (["small"], ids)


@pytest.mark.parametrize(
    "params",
    [{}, {"changesOnly": True}, {"protocol": PROTOCOL + 1}],
    ids=["first release", "second release", "later release"],
)
def test_an_extension_of_another_release_is_refused_and_fails_doctor(home, host, params):
    def findings():
        found = json.loads(home.catcron("doctor", "--json", check=False).stdout)
        return [each for each in found if each["subject"] == "extension"]

    page = host.install("s", ON_SITE, TASK).elsewhere("page", extension := home.host())
    with pytest.raises(Refused, match=r"different releases\. Reload the extension"):
        extension.call("browser.attach", browser="firefox", **params)
    assert page.begin("task.list").exception(30).code == "mismatch"
    assert (host.call("engine.status")["browsers"], extension.inbox.qsize()) == ([], 0)
    [finding] = findings()
    assert (finding["status"], "firefox is refused" in finding["message"]) == ("failure", True)
    assert finding["cure"].startswith("Reload the extension")

    extension.close()
    home.host().attach()
    assert [each["status"] for each in findings()] == ["ok"]


def test_a_program_that_names_no_browser_attaches_and_gets_notifications(host):
    host.install("s", ON_SITE)
    host.call("browser.attach")
    host.run(host.create(mode="notice", prompt="Tea"))
    assert host.expect("notice.show")["params"]["message"] == "Tea"


def test_a_crontab_script_with_no_room_for_its_task_fails_alone(host):
    greedy = host.install("greedy", f"@crontab {YEARLY}", TASK)
    sound = host.install("sound", f"@crontab {YEARLY}").script
    greedy.call("task.remove", id=greedy.call("task.list")[0]["id"])
    for n in range(10_000):
        last = greedy.begin("task.create", name=f"{n}", crontab="@manual", mode="event")
    last.result(120)
    assert [each["script"]["id"] for each in host.attach()] == [sound["id"]]
    errors = {script["name"]: script["errors"] for script in host.call("script.list")}
    assert errors["sound"] == []
    assert "10,000 tasks" in errors["greedy"][0]["message"]


GUARD = '{typeof catcronLoop=="function"&&catcronLoop();'


@pytest.mark.parametrize("family", ["chromium", "firefox"])
def test_only_firefox_gets_guards_in_the_loops_of_background_scripts(host, family):
    loops = [
        "for(;;)<{}>",
        "a: while (猫) <for (const b of c) <continue a>> // for(;;);",
        "do <x++;> while (/while(1);/.test(`for(;;)${1}`))",
        "for await (d of e) <if (d) f(); else g()> /* end */",
    ]
    plain = "\n".join(loops).replace("<", "").replace(">", "")
    guarded = "\n".join(loops).replace("<", GUARD).replace(">", "}")
    host.install("background", "@background", body=plain)
    host.install("page", ON_SITE, body=plain)
    sent = {each["script"]["name"]: each["code"] for each in host.attach(family)}
    assert plain in sent["page"]
    assert (guarded if family == "firefox" else plain) in sent["background"]
