"""What a browser is sent when scripts change, with the test playing the browser."""

import pytest

from tests.support.host import YEARLY
from tests.support.stage import ON_SITE, TASK

BIG = "//" + "x" * 6_000_000


def next_round(host):
    """The code of each script that was sent, by name, and the ids to keep."""
    sent = {}
    while (message := host.inbox.get(timeout=30))["method"] != "scripts.keep":
        assert message["method"] != "scripts.sync"
        if message["method"] == "scripts.put":
            injection = message["params"]["injection"]
            sent[injection["script"]["name"]] = injection["code"]
            host.reply(message)
    return sent, message["params"]["ids"]


def test_only_what_changed_is_sent(host):
    bodies = {"a": BIG, "b": BIG, "small": ""}
    ids = [host.install(name, ON_SITE, body=body).script["id"] for name, body in bodies.items()]
    host.call("browser.attach", changesOnly=True)
    sent, kept = next_round(host)
    assert (list(sent), kept) == (list(bodies), ids)
    for _ in range(3):
        host.call("script.setEnabled", id=ids[2], enabled=False)
        assert next_round(host) == ({}, ids[:2])
        host.call("script.setEnabled", id=ids[2], enabled=True)
        sent, kept = next_round(host)
        assert (list(sent), kept) == (["small"], ids)


def test_a_client_of_the_whole_list_gets_the_last_one_and_is_not_dropped(home, host):
    for name in "ab":
        host.install(name, ON_SITE, body=BIG)
    small = host.install("small", ON_SITE).script
    browser = home.host()
    browser.call("browser.attach")
    switches = [
        host.begin("script.setEnabled", id=small["id"], enabled=n % 2 == 1) for n in range(6)
    ]
    switches[-1].result(60)
    host.install("last", ON_SITE)
    while len(scripts := browser.expect("scripts.sync")["params"]["scripts"]) < 4:
        pass
    assert [each["script"]["name"] for each in scripts] == ["a", "b", "small", "last"]


def test_a_crontab_script_with_no_room_for_its_task_fails_alone(host):
    greedy = host.install("greedy", f"@crontab {YEARLY}", TASK)
    sound = host.install("sound", f"@crontab {YEARLY}").script
    greedy.call("task.remove", id=greedy.call("task.list")[0]["id"])
    for n in range(10_000):
        last = greedy.begin("task.create", name=f"{n}", crontab="@manual", mode="event")
    last.result(120)
    host.call("browser.attach", changesOnly=True)
    assert next_round(host)[1] == [sound["id"]]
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
    host.call("browser.attach", browser=family, changesOnly=True)
    sent, _ = next_round(host)
    assert plain in sent["page"]
    assert (guarded if family == "firefox" else plain) in sent["background"]
