"""Who may act in a page. With no browser attached, a call that is let through gets `noBrowser`."""

import shutil

import pytest

from tests.support.host import ROOT, Refused
from tests.support.stage import DOM

ACTIONS = {
    "dom.click": {"selector": "a"},
    "dom.fill": {"selector": "a", "value": "b"},
    "dom.scroll": {"direction": "up"},
    "dom.executeScript": {"code": ""},
    "dom.screenshot": {},
}


def refusals(page, actions=ACTIONS):
    return {
        page.begin(name, tabId=1, **given).exception(30).code for name, given in actions.items()
    }


def test_a_script_of_the_first_release_acts_only_while_the_user_allows_it(home):
    shutil.copytree(ROOT / "tests/fixtures/first-release/state", home.state)
    host = home.host()
    updated = host.install("Bank", DOM, body="// a new version")
    assert [script["name"] for script in host.call("script.list")].count("Bank") == 1
    assert refusals(updated) == {"forbidden"}
    assert refusals(updated, {"dom.readPage": {}}) == {"noBrowser"}
    assert "to act as you" in home.catcron("script", "allow", "Bank", "--act").stdout
    assert refusals(host.install("Bank", DOM, body="// and another")) == {"noBrowser"}
    home.catcron("script", "disallow", "Bank", "--act")
    assert refusals(updated) == {"forbidden"}


def test_a_script_that_is_confirmed_with_the_grant_may_act(host):
    assert refusals(host.install("late")) == {"forbidden"}
    assert refusals(host.install("late", DOM)) == {"noBrowser"}


def test_trusted_is_warned_of_once(host):
    page = host.install("clicker", "@background", DOM)
    for selector in "ab":
        with pytest.raises(Refused, match="no browser"):
            page.call("dom.click", selector=selector, tabId=1, trusted=True)
    ((warning,),) = [script["warnings"] for script in host.call("script.list")]
    assert "trusted" in warning
