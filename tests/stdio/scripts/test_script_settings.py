"""What the user decides for a script, and what scripts share: config, hosts and values."""

import contextlib
import json
import sqlite3

import pytest

from tests.support.host import Refused, until, userscript

VALUES = ("@background", "@grant GM_getValue", "@grant GM_setValue", "@grant GM_setValues")
CONFIG = """
/* ==UserConfig==
account:
  token: {title: Token, password: true}
  site: {title: Site, bind: $sites}
  count: {title: Count, default: 3, max: 9}
==/UserConfig== */
"""
PASSWORD = 'p&ss "猫" word'


def card(host, page):
    return next(one for one in host.call("script.list") if one["id"] == page.script["id"])


def test_config_is_set_from_the_command_line_and_outlasts_an_update(home):
    host = home.host()
    page = host.install("s", *VALUES, body=CONFIG)
    assert page.call("gm.values") == {"account.count": "3"}
    page.call("gm.setValue", name="sites", value='["a", "b"]')
    refused = home.catcron(
        "script", "config", "s", "account.site=b", "account.count=10", check=False
    )
    assert "account.count: give at most 9" in refused.stderr
    assert "account.site" not in page.call("gm.values")
    shown = home.catcron("script", "config", "s", "account.site=b", "account.count=9").stdout
    assert "one of a, b" in shown
    host.install("s", *VALUES, "@version 2", body=CONFIG)
    assert page.call("gm.values").items() >= {("account.site", '"b"'), ("account.count", "9")}
    assert "3 (default)" in home.catcron("script", "config", "s", "--reset", "account.count").stdout


def test_a_password_is_never_shown_again_logged_or_exported(home):
    host = home.host()
    page = host.install("s", *VALUES, "@grant GM_log", "@crontab 0 0 1 1 *", body=CONFIG)
    shown = home.catcron("script", "config", "s", "account.token", input=f"{PASSWORD}\n").stdout
    assert "(set)" in shown
    assert json.loads(page.call("gm.values")["account.token"]) == PASSWORD
    told = f"{PASSWORD} {json.dumps(PASSWORD, ensure_ascii=False)} p%26ss%20%22%E7%8C%AB%22%20word"
    page.log(told).result(30)
    for method in ("script.report", "script.warn"):
        page.call(method, message=told)
    (task,) = host.call("task.list")
    page.call("task.addListener", id=task["id"])
    for answer in (host.fail, host.reply, lambda request, text: host.reply(request, [{"a": text}])):
        host.call("task.runNow", id=task["id"])
        answer(host.expect("task.trigger"), told)
        until(lambda: "endtime" in host.runs(task)[0])
    seen = [shown, host.call("script.list"), host.runs(task), host.call("data.export")]
    host.install("s", *VALUES, body=CONFIG.replace(", password: true", ""))
    seen += [
        host.call("script.config", id=page.script["id"]),
        (home.state / "engine.log").read_text(),
    ]
    assert str(seen).count("[password]") >= 18
    assert "p&ss" not in str(seen)
    assert "p%26" not in str(seen)


def test_a_refused_host_is_listed_until_the_user_allows_it(home):
    host = home.host()
    header = ("@background", "@grant GM_xmlhttpRequest")
    page, other = host.install("s", *header), host.install("other", *header)
    url = "https://api.example.com/x"
    for _ in range(2):
        with pytest.raises(Refused, match=r"--host api\.example\.com"):
            page.call("gm.approveRequest", url=url)
    assert card(host, page)["refusedHosts"] == ["api.example.com"]
    assert "refused: api.example.com" in home.catcron("script", "list").stdout
    assert home.catcron("script", "allow", "s", "--host", "*", check=False).returncode
    home.catcron("script", "allow", "s", "--host", "https://Example.com/")
    host.install("s", *header, "@version 2")
    assert page.call("gm.approveRequest", url=url)
    assert card(host, page)["refusedHosts"] == []
    home.catcron("script", "disallow", "s", "--host", "example.com")
    for caller in (page, other):
        with pytest.raises(Refused, match="@connect"):
            caller.call("gm.approveRequest", url=url)


def test_shared_values_are_named_beforehand_and_go_with_their_last_script(home, tmp_path):
    host = home.host()
    first = host.install("first", *VALUES)
    first.call("gm.setValue", name="kept", value="1")
    sharing = (*VALUES, "@storageName both")
    review = host.call("script.review", source=userscript("first", *sharing))
    assert review["escalation"]["storageName"] == "both"
    host.install("first", *sharing)
    (tmp_path / "second.js").write_text(userscript("second", *sharing))
    asked = home.catcron("script", "add", tmp_path / "second.js", check=False, input="")
    assert (asked.returncode, "values of: first" in asked.stderr) == (1, True)
    second = host.install("second", *sharing)
    host.call("script.remove", id=first.script["id"])
    assert second.call("gm.values") == {"kept": "1"}
    host.call("script.remove", id=second.script["id"])
    assert host.install("third", *sharing).call("gm.values") == {}


def test_the_limits_of_values_count_what_is_stored_now(home):
    page = home.host().install("s", *VALUES)
    for first in range(0, 10_000, 1000):
        page.call("gm.setValues", values={f"{first + n}": "0" for n in range(1000)})
    with pytest.raises(Refused, match="10,000 values"):
        page.call("gm.setValues", values={"0": "1", "more": "1"})
    assert page.call("gm.values")["0"] == "0"
    page.call("gm.deleteValue", name="1")
    for value in ("1" * 4_000_000, "2" * 4_000_000):
        page.call("gm.setValue", name="more", value=value)
    with pytest.raises(Refused, match="characters"):
        page.call("gm.setValue", name="0", value="1" * 1_000_000)


def test_a_header_is_read_again_by_a_new_parser_and_gains_nothing_grave_unasked(home):
    host = home.host()
    page = host.install("s", *VALUES)
    page.call("gm.setValue", name="own", value="1")
    host.install("sharer", *VALUES, "@storageName both").call(
        "gm.setValue", name="their", value="1"
    )
    host.call("engine.stop")
    until(lambda: not home.processes("catcron.engine"))
    # As if an earlier parser had not understood these lines.
    more = ("@grant GM_openInTab", "@grant GM_cookie", "@storageName both")
    source = userscript("s", *VALUES, *more, body=CONFIG)
    (file,) = home.state.glob("*.db")
    with contextlib.closing(sqlite3.connect(file)) as database, database:
        database.execute(
            "UPDATE scripts SET script = json_remove(script, '$.readBy', '$.config') WHERE id = ?",
            [page.script["id"]],
        )
        database.execute(
            "UPDATE code_pieces SET piece = ? WHERE part = 'source'"
            " AND code = (SELECT code FROM scripts WHERE id = ?)",
            (source, page.script["id"]),
        )
    host = home.host()
    page = page.elsewhere("page", host)
    assert len(host.call("script.config", id=page.script["id"])) == 3
    listed = card(host, page)
    assert (listed["grants"][-1], listed["withheld"]) == (
        "GM_openInTab",
        ["GM_cookie", "@storageName both"],
    )
    assert page.call("gm.values").keys() == {"own", "account.count"}
    assert host.call("script.review", id=listed["id"])["escalation"]["grants"] == ["GM_cookie"]
    host.call("script.install", source=source)
    assert page.call("gm.values").keys() == {"own", "their", "account.count"}


def test_an_update_gets_the_library_that_is_now_at_its_address(home, site):
    host, header = home.host(), ("@background", f"@require {site.url('/lib.js')}")
    for version in ("first", "second"):
        site.pages["/lib.js"] = f"// {version} library"
        host.install("s", *header, f"@version {version}")
    del site.pages["/lib.js"]
    (warning,) = host.install("s", *header).script["warnings"]
    assert "earlier copy" in warning
    assert "second library" in host.attach()[0]["code"]


def test_a_click_on_a_notification_whose_page_has_gone_opens_that_page(home):
    host = home.host()
    page = host.install("s", "@match https://a.example/*", "@grant GM_notification")
    host.call("context.open", context="page", token=page.script["token"], url="https://a.example/x")
    page.call("gm.notify", message="m", id="1", hearsClick=True)
    page.call("gm.notify", message="m", id="2")
    host.call("context.close", context="page")
    clicks = [
        host.call("notice.ended", scriptId=page.script["id"], id=n, clicked=True) for n in "12"
    ]
    assert clicks == [{"url": "https://a.example/x"}, {"dashboard": True}]
