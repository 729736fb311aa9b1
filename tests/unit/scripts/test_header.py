import re

import pytest

from catcron.protocol.errors import CatcronError
from catcron.scripts.header import read_header
from catcron.web.hosts import covers, host_of
from tests.support.host import userscript

CLEAN = userscript(
    "Café watcher",
    "@match https://example.com/*",
    "@grant CAT.agent.task",
    "@noframes",
    body="go()",
)


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n\n  "),
        CLEAN.replace("// ", "//"),
        CLEAN.replace("@match ", "@match\t\t").replace("@grant ", "@grant\u3000"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("==UserScript==", "==UserScript==////"),
        CLEAN.replace(".task", ".task  // for the schedule"),
        CLEAN.replace("// @noframes", "// @noframes\n// @license x\n// a remark\n// @grant none"),
        f"/* Licence: see // @name other */\n{CLEAN}\n// @grant GM_log",
    ],
)
def test_a_header_as_saved_reads_like_the_clean_one(typed):
    assert read_header(typed) == read_header(CLEAN)


def test_translations_stand_beside_the_name():
    header = read_header(userscript("Cat", "@name:ja 猫", "@description:zh-CN 猫咪", "@background"))
    assert (header.name, header.names, header.warnings) == ("Cat", {"ja": "猫"}, [])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("alert(1)", "no header"),
        ("// ==UserScript==\n// @name x", "never ends"),
        (userscript(""), "no @name"),
        (userscript("x" * 1001), "1,000 characters"),
        (userscript("x", "@crontab often"), "line 3: @crontab often: crontab: expected 5"),
        (userscript("x", "@require ftp://example.com/a.js"), "line 3: @require"),
        (userscript("x", "@exclude-match bank"), "line 3: @exclude-match"),
        ("x" * 10_000_001, "10,000,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_script_that_cannot_work_is_refused_with_the_cause(source, cause):
    with pytest.raises(CatcronError, match=cause):
        read_header(source)


@pytest.mark.parametrize(
    "line",
    [
        *("@grant unsafeWindow", "@match example.com", "@match https://exa*mple.com/*"),
        *("@include example.com/*", "@run-at sometime", "@connect a b", "@match https://a..b/"),
    ],
)
def test_a_line_that_we_cannot_follow_is_a_warning_that_names_it(line):
    (warning,) = read_header(userscript("x", "@match *://*/*", line)).warnings
    assert warning.startswith(f"line 4: {line} is ignored: ")


def test_a_key_that_has_lost_its_slashes_is_a_warning():
    (warning,) = read_header(CLEAN.replace("// @grant", "@grant")).warnings
    assert warning == "line 4 is ignored: it does not start with //"


@pytest.mark.parametrize(
    ("line", "fits", "does_not_fit"),
    [
        ("@match http*://example.com/*", "https://example.com:8/a", "https://example.com.evil.io/"),
        ("@match *://example.*/*", "http://example.co.jp/", "http://example.evil.com/"),
        ("@match https://*.example.com/a", "https://example.com/a", "https://notexample.com/a"),
        ("@match http://localhost:8080/*", "http://localhost:8080/", "http://localhost:8081/"),
        (
            "@match https://例え.jp/猫*",
            "https://xn--r8jz45g.jp/%E7%8C%AB",
            "https://xn--r8jz45g.jp/",
        ),
        ("@include https://*.a.com/*", "https://b.a.com/", "https://evil.io/?.a.com/"),
        ("@include https://a.com", "https://a.com/", "https://a.com/b"),
        ("@include *a.com/?q=*", "https://a.com/?q=1", "https://a.com/xq=1"),
    ],
)
def test_a_site_rule_fits_what_its_author_meant(line, fits, does_not_fit):
    (rule,) = read_header(userscript("x", line)).sites.include
    assert re.search(rule, fits)
    assert not re.search(rule, does_not_fit)


def test_connect_hosts_are_tidied_and_cover_their_subdomains_only():
    lines = ["@connect *.Example.com", "@connect https://例え.jp/x", "@connect com", "@connect *"]
    hosts = read_header(userscript("x", *lines)).connects
    assert hosts == ["example.com", "xn--r8jz45g.jp", "com", "*"]
    assert covers(hosts, host_of("https://a.EXAMPLE.com.:8/x"))
    assert not covers(hosts, "badexample.com")


@pytest.mark.parametrize(
    "url",
    ["https://evil.io\\@example.com/", "https://example.com@evil.io/", "https://a%2eb/", "//a"],
)
def test_an_address_whose_host_is_debatable_is_refused(url):
    with pytest.raises(CatcronError):
        host_of(url)
