"""The `GM_*` functions that scheduled scripts use, in each browser."""

import base64
import json
import threading
from urllib.parse import parse_qs

import pytest

from tests.support import notifications
from tests.support.browsers import Firefox
from tests.support.host import ROOT, until
from tests.support.site import Reply
from tests.support.stage import ON_SITE

REQUEST = "@grant GM_xmlhttpRequest"
in_both_places = pytest.mark.parametrize(
    "place", [ON_SITE, "@background"], ids=["page", "background"]
)


def grants(*names):
    return [f"@grant GM_{name}" for name in names]


def start(stage, place, *header, body, name="script"):
    wrapped = f"tell(await (async () => {{ {body} }})().catch((error) => `threw ${{error}}`));"
    script = stage.install(name, place, *header, body=wrapped)
    if place == ON_SITE:
        stage.open()
    return script


def card(stage, script):
    return next(one for one in stage.host.call("script.list") if one["id"] == script["id"])


def tabs_at(stage, path):
    tabs = stage.browser.in_extension("chrome.tabs.query({})")
    return [tab for tab in tabs if tab.get("url", "").endswith(f":{stage.site.port}{path}")]


def close_tabs_at(stage, path):
    for tab in until(lambda: tabs_at(stage, path)):
        stage.browser.in_extension(f"chrome.tabs.remove({tab['id']})")


def echo(visit):
    return json.dumps({"method": visit.method, "body": visit.body.decode(), **visit.headers})


def redirect(to, status=302):
    return Reply(status=status, headers={"Location": to})


def log_in(stage, host="other.test"):
    stage.site.pages["/in"] = Reply("in", headers={"Set-Cookie": "session=mine; Path=/; HttpOnly"})
    return stage.open("/in", host)


@in_both_places
def test_a_request_has_the_headers_and_options_that_it_was_given(stage, place):
    stage.site.pages["/echo"] = echo
    stage.site.pages["/feed"] = Reply("<a><B>猫</B></a>", headers={"Content-Type": "text/xml"})
    stage.site.pages["/bytes"] = Reply(bytes(range(256)))
    log_in(stage)
    body = """
        const ask = async (more) =>
          (await GM.xmlHttpRequest({url: `${OTHER}/echo`, responseType: "json", ...more})).response;
        const given = await ask({method: "POST", data: "x", headers: {Referer: "https://r.example/a",
          "User-Agent": "Cat/1", Origin: "https://o.example", Cookie: "only=this", DNT: 1,
          "Sec-Fetch-Site": "same-origin", "Content-Length": 99, "X-Plain": "yes"}});
        const cookies = [await ask({cookie: "more=1"}), await ask({cookie: "a=1", anonymous: true}),
          await ask({anonymous: true}), await ask({data: ""})].map(({cookie}) => cookie ?? null);
        const events = await new Promise((resolve) => {
          const seen = [];
          GM_xmlhttpRequest({url: `${OTHER}/feed`, onloadend: () => resolve(seen),
            onreadystatechange: ({readyState}) => seen.push(readyState),
            onload: ({responseXML}) => seen.push(responseXML.querySelector("B").textContent)});
        });
        const {response} =
          await GM.xmlHttpRequest({url: `${OTHER}/bytes`, responseType: "arraybuffer"});
        return [given, cookies, await ask({user: "猫", password: "p", nocache: true}), events,
          new Uint8Array(response)[255]];
    """
    script = start(stage, place, REQUEST, "@connect other.test", body=body)
    given, cookies, basic, events, last_byte = stage.heard()
    expected = {"referer": "https://r.example/a", "user-agent": "Cat/1"}
    expected |= {"cookie": "only=this; session=mine"}
    expected |= {"origin": "https://o.example", "dnt": "1", "x-plain": "yes", "body": "x"}
    expected |= {"sec-fetch-site": "same-origin", "content-length": "1"}
    assert {name: given.get(name) for name in expected} == expected
    assert cookies == ["more=1; session=mine", "a=1", None, "session=mine"]
    assert basic["authorization"] == f"Basic {base64.b64encode('猫:p'.encode()).decode()}"
    assert basic["cache-control"] == "no-cache"
    assert (events, last_byte) == ([1, 2, 3, 4, "猫"], 255)
    assert card(stage, script)["warnings"] == []


def test_headers_reach_no_parallel_request_no_other_script_and_no_page(stage):
    release = threading.Event()

    def hold(visit):
        release.wait(20)
        return echo(visit)

    stage.site.pages |= {"/echo": echo, "/held": hold}
    body = """
        const ask = (path, headers) => GM.xmlHttpRequest({url: OTHER + path, headers})
          .then(({responseText}) => JSON.parse(responseText)["user-agent"]);
    """
    holding = body + 'return ask("/held", {"User-Agent": "held"});'
    start(stage, "@background", REQUEST, "@connect other.test", body=holding, name="holder")
    until(lambda: "/held" in [visit.path for visit in stage.site.visits])
    stage.site.pages["/held"] = echo
    many = (
        body
        + """
        const own = [...Array(20).keys()].map((n) => ask("/held", n % 2 ? {"User-Agent": n} : {}));
        return Promise.all(own);
    """
    )
    start(stage, "@background", REQUEST, "@connect other.test", body=many)
    agents = stage.heard()
    in_page = json.loads(stage.open("/held", "other.test").evaluate("document.body.innerText"))
    release.set()
    assert agents[1::2] == [str(n) for n in range(1, 20, 2)]
    assert set(agents[::2]) == {in_page["user-agent"]}
    assert in_page["user-agent"].startswith("Mozilla")
    assert stage.heard() == "held"
    # One rule stays, which takes `Origin` out of every request.
    rules = "chrome.declarativeNetRequest.getSessionRules()"
    until(lambda: len(stage.browser.in_extension(rules)) == 1)


def test_no_redirect_leaves_connect_until_the_user_allows_the_host(stage):
    stage.site.pages |= {
        "/echo": echo,
        "/hop": redirect("/echo#own-fragment"),
        "/keep": redirect("/echo", 307),
        "/loop": redirect("/loop"),
        "/gate": Reply(status=302, headers={"Location": "/echo", "Set-Cookie": "gate=1"}),
        "/leave": Reply("{}", headers={"Set-Cookie": "gate=; Max-Age=0"}),
        "/away": redirect(stage.url("/echo?away")),
        "/twice": redirect("/away#x", 301),
    }
    body = """
        const ask = (path, more) =>
          GM.xmlHttpRequest({url: OTHER + path, responseType: "json", ...more});
        const post = {method: "POST", data: "x", user: "u",
          headers: {Referer: "http://r.example/", Cookie: "c=1"}};
        const [hop, kept] = [await ask("/hop", post), await ask("/keep", post)];
        if (!(await ask("/gate")).response.cookie.includes("gate=1")) return "no cookie";
        await ask("/leave");
        const brief = {timeout: 1000};
        const manual = await ask("/away", {redirect: "manual"});
        const refused = [await failure(ask("/twice", brief)), await failure(ask("/twice", brief)),
          await failure(ask("/hop", {redirect: "error"})), await failure(ask("/loop"))];
        await tell([hop.finalUrl, hop.response, kept.response, manual.status,
          manual.responseHeaders, refused.map(({code}) => code)]);
        while ((await failure(ask("/away"))).code) await sleep(100);
        return (await ask("/away", post)).response;
    """
    script = start(stage, "@background", REQUEST, "@connect other.test", body=body)
    final_url, hop, kept, status, headers, codes = stage.heard()
    assert final_url == stage.url("/echo", "other.test")
    assert (hop["method"], hop["referer"], hop["cookie"]) == ("GET", "http://r.example/", "c=1")
    assert (kept["method"], kept["body"]) == ("POST", "x")
    assert (status, f"location: {stage.url('/echo?away')}\r\n" in headers) == (302, True)
    assert codes == ["forbidden", "forbidden", "network", "network"]
    assert "/echo?away" not in [visit.path for visit in stage.site.visits]
    assert card(stage, script)["refusedHosts"] == ["site.test"]
    stage.host.call("script.allow", id=script["id"], hosts=["site.test"])
    elsewhere = stage.heard()
    assert "authorization" not in elsewhere
    assert "c=1" not in elsewhere.get("cookie", "")


def test_what_is_not_supported_gives_one_warning_and_an_abort_none(stage):
    body = """
        for (const _ of [1, 2]) await GM.xmlHttpRequest({url: OTHER, onprogress() {}, binary: false,
          headers: {Host: "elsewhere.test"}});
        await GM.notification({text: "x", buttons: [{title: "a"}]});
        return new Promise((onabort) => GM_xmlhttpRequest({url: OTHER, onabort}).abort());
    """
    script = start(
        stage,
        "@background",
        *grants("xmlhttpRequest", "notification"),
        "@connect other.test",
        body=body,
    )
    assert stage.heard()["status"] == 0
    named = [warning.split("“")[1].split("”")[0] for warning in card(stage, script)["warnings"]]
    assert (named, stage.errors(script)) == (["host", "buttons"], [])


def test_values_are_shared_by_storage_name_and_their_changes_are_heard(stage):
    reader = """
        GM_addValueChangeListener("a", (...change) => tell(change.map((part) => part ?? null)));
        GM_removeValueChangeListener(GM_addValueChangeListener("a", () => tell("removed")));
        GM_setValue("a", 0);
    """
    shared = "@storageName both"
    stage.install(
        "reader", "@background", shared, *grants("addValueChangeListener", "setValue"), body=reader
    )
    assert stage.heard() == ["a", None, 0, False]
    writer = """
        const many = [...Array(1500).keys()];
        await GM.setValues({...many, a: 1, b: [2], c: 3, d: 4});
        await GM.deleteValues([...many, "c"]);
        await GM.setValue("d", undefined);
        return [GM_getValues(["b", "c"]), GM_getValues({d: "fallback", a: 9})];
    """
    start(
        stage,
        ON_SITE,
        shared,
        *grants("getValues", "setValues", "deleteValues", "setValue"),
        body=writer,
    )
    heard = [stage.heard(), stage.heard()]
    assert ["a", 0, 1, True] in heard
    assert [{"b": [2]}, {"d": "fallback", "a": 1}] in heard
    start(stage, "@background", *grants("listValues"), body="return GM_listValues();", name="apart")
    assert stage.heard() == []


@in_both_places
def test_a_script_reads_its_config_and_its_own_header(stage, place):
    body = """
        /* ==UserConfig==
        g: {size: {title: Size, default: 3}}
        ==/UserConfig== */
        GM_addValueChangeListener("g.size", () => tell(GM_getValue("g.size", "none")));
        const {script, scriptMetaStr, userConfig, userAgentData, isIncognito} = GM_info;
        return [GM_getValue("g.size", 0), script.author, script.icon, userConfig.g.size.title,
          scriptMetaStr === script.header && scriptMetaStr.endsWith("==/UserScript=="),
          userAgentData.brands.length > 0, isIncognito];
    """
    header = ["@author Cat", "@icon data:,", *grants("getValue", "addValueChangeListener")]
    script = start(stage, place, *header, body=body)
    assert stage.heard() == [3, "Cat", "data:,", "Size", True, True, False]
    for given, read in [("7", 7), (None, 3)]:
        stage.host.call("script.configure", id=script["id"], changes={"g.size": given})
        assert stage.heard() == read


@in_both_places
def test_a_script_opens_tabs_and_hears_when_they_close(stage, place):
    body = """
        const first = GM_openInTab(`${OTHER}/first`, true);
        const second = await GM.openInTab(`${OTHER}/second`, {pinned: true});
        await new Promise((resolve) => { second.onclose = resolve; });
        const before = first.closed;
        await new Promise((resolve) => { first.onclose = resolve; first.close(); });
        return [before, first.closed, (await failure(GM.openInTab("file:///x"))).code];
    """
    report = "<script>fetch(`${location.pathname}-${document.visibilityState}`)</script>"
    stage.site.pages |= {"/first": report, "/second": report}
    start(stage, place, *grants("openInTab"), body=body)
    until(lambda: {"/first-hidden", "/second-visible"} <= {it.path for it in stage.site.visits})
    first, second = (until(lambda at=at: tabs_at(stage, at))[0] for at in ("/first", "/second"))
    assert (first["pinned"], second["pinned"]) == (False, True)
    other = stage.host.install("other", "@background", *grants("openInTab"))
    in_browser = {
        "token": other.script["token"],
        "method": "gm.closeTab",
        "params": {"tabId": first["id"]},
    }
    assert stage.host.begin("script.call", **in_browser).exception(20).code == "notFound"
    close_tabs_at(stage, "/second")
    assert stage.heard() == [False, True, "invalidParams"]
    assert tabs_at(stage, "/first") == []


@in_both_places
def test_notifications_are_replaced_closed_timed_out_and_clicked(stage, place):
    body = """
        const ended = (details) => new Promise((ondone) => GM_notification(details, ondone));
        const closed = await ended({text: "a", oncreate: (id) => GM_closeNotification(id)});
        const timedOut = await ended({text: "b", timeout: 50, image: `${OTHER}/no.png`});
        await GM.notification({text: "old", tag: "t", onclick: () => tell("the old one")});
        await sleep(400);
        await new Promise((oncreate) => GM_notification({text: "new", tag: "t",
          url: `${OTHER}/opened`, silent: true, onclick: () => tell("clicked"), oncreate}))
          .then((id) => GM.updateNotification(id, {text: "newest"}));
        await sleep(400);
        return [closed, timedOut];
    """
    script = start(stage, place, *grants("notification"), body=body, name="notifier")
    assert stage.heard() == [False, False]
    notifications.click(stage, script, "newest")
    assert stage.heard() == "clicked"
    close_tabs_at(stage, "/opened")
    until(lambda: not notifications.shown_by(stage, script))


def test_the_popup_runs_each_menu_command_in_its_own_script(stage):
    body = """
        const {name} = GM_info.script;
        GM_unregisterMenuCommand(GM_registerMenuCommand("gone", () => {}));
        GM_registerMenuCommand("old", () => tell("old"), {id: "same"});
        GM_registerMenuCommand("<b>Run</b>", () => tell(name), {id: "same"});
        await sleep(0); return "ready";
    """
    start(stage, "@background", *grants("registerMenuCommand"), body=body, name="behind")
    start(stage, ON_SITE, *grants("registerMenuCommand"), body=body, name="in page")
    assert [stage.heard(), stage.heard()] == ["ready"] * 2
    (tab,) = tabs_at(stage, "/")
    # A page of the extension, which asks as the popup does.
    popup = stage.browser.open(stage.browser.extension_url("ui/dashboard.html"))
    ask = "import('./lib/host.js').then(({call}) => call(%r, %s))"
    listed = popup.evaluate(ask % ("menu.list", {"tabId": tab["id"]}))
    assert sorted((it["scriptName"], it["name"]) for it in listed) == [
        ("behind", "<b>Run</b>"),
        ("in page", "<b>Run</b>"),
    ]
    for entry in listed:
        popup.evaluate(
            ask % ("menu.click", {name: entry[name] for name in ("scriptId", "context", "id")})
        )
        assert stage.heard() == entry["scriptName"]
    assert [it["scriptName"] for it in popup.evaluate(ask % ("menu.list", {}))] == ["behind"]
    popup.close()
    assert stage.heard_nothing_more()


def test_cookies_reach_only_named_hosts(stage):
    for host in ("other.test", "site.test"):
        log_in(stage, host)
    body = """
        const list = (details) => GM.cookie.list(details).then(
          (all) => all.map(({name, value}) => `${name}=${value}`).sort(), ({code}) => code);
        await GM.cookie.set({url: OTHER, name: "made", value: "1", expirationDate: 4e9});
        const both = await list({domain: "other.test"});
        await new Promise((done) => GM_cookie("delete", {url: OTHER, name: "made"}, done));
        const refused = [await list({url: SITE}), await list({domain: "test"}),
          (await failure(GM.cookie.set({url: OTHER, domain: "site.test", name: "x"}))).code,
          await new Promise((done) => GM_cookie("delete", {url: SITE, name: "session"},
            (_, error) => done(error.includes("@connect site.test"))))];
        return [both, await list({url: OTHER}), refused];
    """
    start(stage, "@background", *grants("cookie"), "@connect other.test", "@connect *", body=body)
    assert stage.heard() == [
        ["made=1", "session=mine"],
        ["session=mine"],
        [*["forbidden"] * 3, True],
    ]


@in_both_places
def test_text_is_copied_to_the_clipboard(stage, place):
    text = f"猫 {place}"
    start(stage, place, *grants("setClipboard"), body=f"await GM.setClipboard('{text}'); return 1;")
    assert stage.heard() == 1
    stage.site.pages["/paste"] = "<textarea autofocus></textarea>"
    stage.host.call("script.remove", id=stage.host.call("script.list")[0]["id"])
    tab = stage.open("/paste")
    tab.evaluate("document.querySelector('textarea').focus()")
    if isinstance(stage.browser, Firefox):
        stage.browser.driver.find_element("tag name", "textarea").send_keys("\ue009v")
    else:
        tab.send("Input.dispatchKeyEvent", type="keyDown", commands=["paste"])
    until(lambda: tab.evaluate("document.querySelector('textarea').value") == text)


def test_a_rule_with_a_fragment_is_followed_also_when_only_the_fragment_changes(stage):
    body = "tell([GM_info.script.name, location.hash].join(' '))"
    stage.install("match", "@match *://site.test/#/orders*", body=body)
    stage.install("exclude", ON_SITE, "@exclude *#/orders*", body=body)
    stage.install("include", "@include *site.test*#/orders/2", body=body)
    tab = stage.open("/#/home")
    assert stage.heard() == "exclude #/home"
    tab.evaluate("location.hash = '/orders/1'")
    assert stage.heard() == "match #/orders/1"
    stage.open("/#/orders/2")
    assert {stage.heard(), stage.heard()} == {"match #/orders/2", "include #/orders/2"}
    assert stage.heard_nothing_more()


def test_the_check_in_example_retries_logs_in_and_opens_the_forum_on_a_click(stage):
    forum, answers = stage.url("", "www.site.test"), [Reply("busy", 503)]

    def check_in(visit):
        if "forum=member" not in visit.headers.get("cookie", ""):
            return redirect("/login")
        if visit.headers.get("referer") != f"{forum}/check-in":
            return Reply("not from our page", 403)
        return answers.pop() if answers else '{"streak": 12}'

    stage.site.pages |= {"/api/check-in": check_in, "/login": "<form></form>"}
    stage.site.pages["/signed-in"] = Reply(headers={"Set-Cookie": "forum=member; Path=/"})
    stage.open("/signed-in", "www.site.test")
    source = (ROOT / "docs/examples/check-in.user.js").read_text()
    source = source.replace("https://forum.example.com", forum)
    script = stage.install_source(source.replace("forum.example.com", "www.site.test"))
    stage.host.call("script.configure", id=script["id"], changes={"checkIn.retrySeconds": 5})
    task = stage.task("Daily check-in")
    # So that the turn of a minute adds no run.
    stage.host.call("task.update", id=task["id"], changes={"crontab": "@manual"})

    def ended_runs(count):
        stage.host.call("task.runNow", id=task["id"])
        until(lambda: sum("endtime" in run for run in stage.host.runs(task)) >= count)
        return [run for run in stage.host.runs(task) if "endtime" in run]

    again, first = ended_runs(2)
    assert (first["error"], again["attempt"], again["result"]) == (
        "The forum answered 503",
        2,
        "Day 12",
    )
    assert again["starttime"] - first["endtime"] >= 5000
    assert parse_qs(stage.site.visits[-1].body.decode()) == {"message": ["Good morning"]}
    notifications.click(stage, script, "day 12")
    close_tabs_at(stage, "/check-in")
    stage.site.pages["/signed-out"] = Reply(headers={"Set-Cookie": "forum=; Path=/; Max-Age=0"})
    stage.open("/signed-out", "www.site.test")
    assert ended_runs(3)[0]["error"] == "Not logged in"
    assert card(stage, script)["warnings"] == []


def test_a_large_response_arrives_whole(stage):
    stage.site.pages["/large"] = "x" * 1_000_000 + "end"
    body = """const {responseText: text} = await GM.xmlHttpRequest({url: `${SITE}/large`});
        tell([text.length, text.slice(-4)]);"""
    for place in ("@match *://site.test/*", "@background"):
        stage.install(place, place, "@grant GM_xmlhttpRequest", "@connect site.test", body=body)
    stage.open()
    assert [stage.heard(), stage.heard()] == [[1_000_003, "xend"]] * 2
