"""What is said of a script before it is installed."""

import msgspec
import pytest

from catcron.protocol.scripts import Script
from catcron.scripts.header import is_for_catcron, read_header
from catcron.scripts.registry import revision_of, script_id
from catcron.scripts.review import review
from tests.support.host import userscript

MATCH = "@match https://a.example/*"


def update(old, new, origin=None):
    header = read_header(old)
    installed = Script(
        **msgspec.structs.asdict(header),
        id=script_id(header),
        revision=revision_of(old),
        origin=origin,
        enabled=True,
    )
    return review(new, origin, read_header(new), [installed])


@pytest.mark.parametrize(
    ("before", "after", "added"),
    [
        ([], ["@require https://a.example/x.js"], {"requires": ["https://a.example/x.js"]}),
        (["@background"], ["@crontab * * * * *"], {"crontab": "* * * * *"}),
        (["@crontab 0 9 * * *"], ["@crontab * * * * *"], {"crontab": "* * * * *"}),
        ([MATCH, "@noframes"], [MATCH], {"frames": True}),
    ],
)
def test_an_update_says_all_that_it_adds(before, after, added):
    escalation = update(userscript("s", *before), userscript("s", *after)).escalation
    assert {name: it for name, it in msgspec.to_builtins(escalation).items() if it} == added


def test_a_rule_that_leaves_the_host_open_is_marked_as_every_site():
    wide = ["*", "http*", "https://*", "*://*/login", "*://*:8080/*", "*://*.com/*", "*shop*"]
    wide += ["http*://*/* // all", "/.*/", "/example/", r"/^https:\/\/a\.example\/|./"]
    named = ["https://a.example/*", "*://*.a.example/*", "https://a.example", "*://*.shop.*/*"]
    named += ["http://localhost:8000/*", r"/^https?:\/\/(www\.)?a\.example\/.*/"]
    header = read_header(userscript("s", *(f"@include {rule}" for rule in wide + named)))
    assert header.every_site == wide


@pytest.mark.parametrize(
    ("installed", "offered", "standing"),
    [
        *[("1.9", "1.10", None), ("1.10", "1.9", "older"), ("1.0", "1.0.0", "sameVersion")],
        *[("2", "2", "sameVersion"), ("1.0", "1.0-beta", "older"), ("1-rc9", "1-rc10", None)],
        *[("2025-12-01", "2025-02-01", "older"), ("v2", "1", "older"), ("", "", None)],
    ],
)
def test_a_version_that_is_no_step_forward_is_named(installed, offered, standing):
    old = userscript("s", f"@version {installed}")
    assert update(old, userscript("s", f"@version {offered}", body="1")).standing == standing
    assert update(old, old.replace("\n", "\r\n")).standing == "identical"


def test_a_script_from_the_same_address_under_another_name_is_known_as_renamed():
    old, new = userscript("Old"), userscript("New")
    assert update(old, new, "https://a.example/a.user.js").renamed.name == "Old"
    assert update(old, new).renamed is None


def test_only_a_script_that_needs_catcron_is_ours():
    for line in ("@background", "@crontab nonsense", "@grant  CAT.agent.dom"):
        assert is_for_catcron(userscript("s", line))
    assert not is_for_catcron(userscript("s", MATCH, "@grant GM_log", body="// @background"))
    assert not is_for_catcron(f"<pre>\n{userscript('s', '@background')}</pre>")
    assert not is_for_catcron("no header")
