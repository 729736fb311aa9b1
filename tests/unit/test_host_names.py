import msgspec
import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.host_names import is_public_suffix, typed_host
from catcron.protocol.scripts import Allowed, Script
from catcron.scripts import grants
from catcron.scripts.header import read_header
from catcron.web.hosts import host_of
from tests.support.host import userscript


def script_with(*lines, allowed=()):
    header = read_header(userscript("a", "@grant CAT.agent.dom", *lines))
    more = {"id": "a", "revision": "1", "origin": None, "enabled": True}
    return Script(**msgspec.structs.asdict(header), **more, allowed=Allowed(list(allowed)))


@pytest.mark.parametrize(
    ("written", "host"),
    [
        ("straße.test", "xn--strae-oqa.test"),
        ("βόλος.test", "xn--nxasmm1c.test"),
        ("ＥＸＡＭＰＬＥ。com", "example.com"),
        ("例え.テスト", "xn--r8jz45g.xn--zckzah"),
        ("my_host.r3--cdn.test.", "my_host.r3--cdn.test"),
        ("[::1]", "::1"),
    ],
)
def test_a_host_is_read_as_browsers_read_it_wherever_it_is_written(world, written, host):
    assert host_of(f"https://{written}:8080/") == host
    assert script_with(f"@connect {written}").connects == [host]
    assert world.create(browserHosts=[f"https://{written}/a"]).browser_hosts == [host]


def test_a_match_and_a_connect_reach_the_host_that_they_name_and_not_its_old_spelling():
    script = script_with("@match https://straße.test/*", "@connect straße.test")
    assert script.sites.patterns == ["https://xn--strae-oqa.test/*"]
    assert grants.may_request(script, "https://xn--strae-oqa.test/", None)
    assert not grants.may_request(script, "https://strasse.test/", None)


@pytest.mark.parametrize(
    "typed", ["", "a..b", "a b", "a／b.test", "é" * 64, "me＠a.test", "a.*", "x" * 64]
)
def test_what_is_no_host_is_refused(typed):
    with pytest.raises(ValueError, match="not a host"):
        typed_host(typed)


def test_public_suffixes_are_known_in_any_script():
    shared = ["com", "co.uk", "github.io", "any.ck", "公司.cn", "рф"]
    single = ["localhost", "example.com", "bank.co.uk", "www.ck", "127.0.0.1", "::1", "a_b.uk"]
    single += ["xn--.com", "☃.net", ".".join(["a" * 60] * 5)]
    assert [name for name in shared + single if is_public_suffix(typed_host(name))] == shared


@pytest.mark.parametrize(
    "script",
    [script_with("@connect *"), script_with("@connect co.uk"), script_with(allowed=["co.uk"])],
    ids=["any", "suffix", "allowed suffix"],
)
def test_a_public_suffix_allows_requests_but_opens_no_cookies_or_logins(script):
    assert grants.may_request(script, "https://bank.co.uk/", None)
    assert not grants.names_host(script, "bank.co.uk", None)
    assert (grants.browser_hosts(script), script.open_connects) == ([], script.connects)


def test_a_public_suffix_is_no_site_in_a_match_or_a_task_and_reaches_nothing_beyond_itself(world):
    script = script_with("@match *://*.co.uk/*", "@match *://*.bbc.co.uk/*", "@connect co.uk")
    assert script.every_site == ["*://*.co.uk/*"]
    assert not grants.may_request(script, "https://example.com/", None)
    with pytest.raises(CatcronError, match="is not one host"):
        world.create(browserHosts=["co.uk"])
