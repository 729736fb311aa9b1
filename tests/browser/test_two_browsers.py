import contextlib
from collections import Counter

from tests.support.browsers import Firefox, PlainChromium
from tests.support.stage import ON_SITE, TASK, Stage

TICK = """
    const task = await make("task", {crontab: "* * * * * *"});
    const browser = /Firefox/.test(navigator.userAgent) ? "firefox" : "chromium";
    await CAT.agent.task.addListener(task.id, ({scheduledAt}) => tell([browser, scheduledAt]));
"""


def test_two_browsers_on_one_engine_see_each_slot_once(home, site):
    with (
        contextlib.closing(PlainChromium(home)) as chromium,
        contextlib.closing(Firefox(home)) as firefox,
    ):
        stage = Stage(home, chromium, site)
        firefox.await_script(stage.install("ticker", ON_SITE, TASK, body=TICK))
        assert sorted(stage.host.call("engine.status")["browsers"]) == ["chromium", "firefox"]
        heard = []
        for name, browser in [("chromium", chromium), ("firefox", firefox)]:
            browser.open(stage.url())
            while Counter(who for who, _ in heard)[name] < 3:
                heard.append(stage.heard())
        assert len(stage.host.call("task.list")) == 1
    assert max(Counter(slot for _, slot in heard).values()) == 1
