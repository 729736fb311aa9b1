"""The tab driver's own rules, with the test playing the browser."""

import asyncio
from types import SimpleNamespace

import pytest

from catcron.engine.browser import tab as driver
from catcron.engine.browser.browsers import Browser
from catcron.engine.browser.tab import Tab
from catcron.protocol.browser.actions import Action, Effects, Spot
from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.errors import CatcronError

SHOP = "https://shop.example/"


class Extension:
    can_reply = True

    def __init__(self):
        self.heard = []
        self.answers = {"tab.open": 7}

    async def ask(self, request, seconds):
        self.notify(request)
        return self.answers.get(request.wire_name)

    def notify(self, request):
        self.heard.append(request.wire_name)


@pytest.fixture
def extension():
    return Extension()


@pytest.fixture
def make_tab(extension):
    browser = Browser(extension, "chromium")
    return lambda **options: Tab(lambda: browser, hosts=["shop.example"], **options)


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


async def idle():
    for _ in range(5):
        await asyncio.sleep(0)


async def timers_left():
    return [timer for timer in asyncio.get_running_loop()._scheduled if not timer.cancelled()]


def test_a_closed_tab_leaves_no_timer(run, make_tab, extension):
    tab = make_tab()
    run(tab.go_to(SHOP))
    assert len(run(timers_left())) == 1
    tab.close()
    with pytest.raises(CatcronError, match="has closed"):
        run(tab.read("body"))
    assert (run(timers_left()), extension.heard[-1]) == ([], "tab.close")


def test_an_idle_tab_closes_only_once_it_is_not_needed(run, make_tab, monkeypatch):
    monkeypatch.setattr(driver, "IDLE_SECONDS", 0)
    reasons = ["a run"]
    tab = make_tab(is_needed=lambda: bool(reasons))
    run(tab.go_to(SHOP))
    run(idle())
    assert tab.is_open
    reasons.clear()
    run(idle())
    assert not tab.is_open


def test_a_tab_neither_goes_to_nor_reads_another_host(run, make_tab, extension):
    tab = make_tab()
    with pytest.raises(CatcronError, match=r"bank\.example is not among the hosts"):
        run(tab.go_to("https://bank.example/"))
    assert extension.heard == []
    run(tab.go_to(SHOP))
    extension.answers["tab.read"] = ShownHtml("Bank", "https://bank.example/", "", False, 0)
    with pytest.raises(CatcronError, match=r"bank\.example is not among the hosts"):
        run(tab.read("body", with_controls=True))
    assert not tab.is_open


def test_a_tab_that_was_given_no_consent_does_not_act(run, make_tab, extension):
    tab = make_tab()
    run(tab.go_to(SHOP))
    with pytest.raises(CatcronError, match="only be read"):
        run(tab.act("button", None))
    assert "tab.act" not in extension.heard


@pytest.mark.parametrize("had_acted", [False, True])
@pytest.mark.parametrize("is_link", [False, True])
def test_only_a_followed_link_leaves_a_run_as_it_was(run, make_tab, extension, had_acted, is_link):
    record = SimpleNamespace(acted=had_acted)
    tab = make_tab(consent=lambda: None, run=record)
    run(tab.go_to(SHOP))
    extension.answers["tab.act"] = Effects(True, SHOP, True, followed_link=is_link)
    run(tab.act("a", None))
    assert record.acted == (had_acted or not is_link)


def test_an_action_that_is_never_answered_counts_as_made(run, make_tab, extension):
    async def hang_up(request, seconds):
        raise CatcronError("disconnected", "the browser has closed")

    record = SimpleNamespace(acted=False)
    tab = make_tab(consent=lambda: None, run=record)
    run(tab.go_to(SHOP))
    extension.ask = hang_up
    with pytest.raises(CatcronError, match="has closed"):
        run(tab.act("a", None))
    assert record.acted


def test_a_step_s_link_counts_as_an_action_even_if_its_page_does_not_load(run, make_tab, extension):
    record = SimpleNamespace(acted=False)
    tab = make_tab(consent=lambda: None, run=record)
    run(tab.go_to(SHOP))
    failed = Effects(True, SHOP, True, followed_link=True, load_failure="it did not load")
    extension.answers["tab.act"] = failed
    with pytest.raises(CatcronError, match="the action was made"):
        run(tab.act_at(Spot(1, 1), Action("click"), 0))
    assert record.acted
