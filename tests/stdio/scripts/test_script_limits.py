"""What scripts and pages hand the host: large files, long headers, long text and links."""

import base64
import random

import pytest

from catcron.engine.files.contents import PIECE
from catcron.redactor import START_CHARACTERS
from tests.stdio.scripts.test_script_log import PASSWORD_SETTING
from tests.support.host import Refused, userscript
from tests.support.site import Reply
from tests.support.stage import ON_SITE, TASK


def test_a_file_of_many_pieces_comes_back_whole(host):
    data, text = random.Random(1).randbytes(30 * PIECE + 1), 'a猫"\n' * 4 * PIECE
    encoded = base64.b64encode(data).decode()
    host.call("opfs.write", path="b", content="data:;base64," + encoded.replace("+", "%2B"))
    assert host.call("opfs.read", path="b", format="blob")["data"] == encoded
    assert host.call("opfs.read", path="b")["content"] == data.decode(errors="replace")
    host.call("opfs.write", path="t", content=text)
    assert host.call("opfs.read", path="t") == {"path": "t", "size": 24 * PIECE, "content": text}
    for lead in ("", "x", "xx"):
        host.call("opfs.write", path="p", content=f"data:text/plain,{lead}{'%41' * PIECE}")
        assert host.call("opfs.read", path="p")["content"] == lead + "A" * PIECE
    with pytest.raises(Refused, match="bad base64"):
        host.call("opfs.write", path="b", content=f"data:;base64,{'A' * (PIECE - 1)}=AAAA")


def test_a_long_header_is_read_whole_and_a_long_source_is_found_by_the_next_request(host):
    with host.in_one_write():
        host.begin("script.install", source=userscript("a", ON_SITE, body="//" + "x" * 2_000_000))
        listed = host.begin("script.list")
    assert [script["name"] for script in listed.result(60)] == ["a"]
    rules = [f"https://site{n}.test/*" for n in range(4900)]
    source = userscript("b", *(f"@match {rule}" for rule in rules))
    assert host.call("script.review", source=source)["header"]["matches"] == rules
    assert host.call("script.install", source=source)["matches"] == rules
    with pytest.raises(Refused, match="no @name"):
        host.call("script.install", source=source.replace("@name", "@other"))


def test_a_page_hears_of_many_values_at_once_and_of_one_as_before(host):
    page = host.install(
        "s", ON_SITE, "@grant GM_setValues", "@grant GM_setValue", "@grant GM_getValue"
    )
    host.attach()
    page.elsewhere("other").call("gm.setValue", name="z", value="0")
    page.call("gm.setValues", values={"a": "1", "b": None})
    event = {"name": "valuesChanged", "values": {"a": "1", "b": None}}
    assert host.expect("script.event")["params"] == {"context": "other", "event": event}
    page.call("gm.setValue", name="a", value="2")
    told = host.expect("gm.valueChanged")["params"]
    assert told == {"context": "other", "name": "a", "value": "2"}


def test_cutting_long_text_leaves_no_part_of_a_password(host):
    page = host.install("s", "@background", "@grant GM_log", body=PASSWORD_SETTING)
    password = "Z" * 899 + "9"
    host.call("script.configure", id=page.script["id"], changes={"a.token": password})
    page.call("script.report", message=password * (START_CHARACTERS // 100))
    (line,) = host.call("script.log", id=page.script["id"])
    assert line["message"].startswith("[password]")
    assert "Z" not in line["message"]


def test_a_link_reaches_this_machine_only_as_the_browser_has(host, site):
    site.pages["/a.user.js"] = source = userscript("a", "@background")
    site.pages["/b.user.js"] = Reply(status=302, headers={"Location": "/a.user.js"})
    with pytest.raises(Refused, match="private address"):
        host.call("script.isOurs", url=site.url("/a.user.js"))
    with pytest.raises(Refused, match="302"):
        host.call("script.isOurs", url=site.url("/b.user.js"), loaded=True)
    with pytest.raises(Refused, match="302"):
        host.call("script.review", origin=site.url("/b.user.js"), linked=True)
    assert [visit.path for visit in site.visits] == ["/b.user.js"] * 2
    assert host.call("script.isOurs", url=site.url("/a.user.js"), loaded=True)
    assert (
        host.call("script.review", origin=site.url("/a.user.js"), linked=True)["source"] == source
    )


def test_allowing_a_host_leaves_a_plain_watch_plain(host, site):
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    page = host.install("s", "@background", TASK, "@grant CAT.agent.dom")
    task = page.create(mode="notice", watch={"url": site.url()})
    host.call("script.allow", id=page.script["id"], hosts=["b.test"])
    assert "baseline" in host.run(task)["error"]


def test_allowing_a_host_leaves_what_a_browser_runs_unchanged(home, host):
    script = host.install("s", "@background").script

    before = home.host().attach()
    host.call("script.allow", id=script["id"], hosts=["b.test"])
    assert home.host().attach() == before


def test_a_runs_error_does_not_use_up_the_notification(host):
    page = host.install("s", "@background")
    page.call("script.report", message="in a run", inRun=True)
    page.call("script.report", message="first")
    host.attach()
    assert host.expect("notice.show")["params"]["message"] == "first"
