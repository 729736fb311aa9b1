"""What scripts that were written for ScriptCat rely on, in each browser."""

import base64
import hashlib
import json
import socket
import threading

from tests.support.backups import script_files, write_zip
from tests.support.host import YEARLY, until, userscript
from tests.support.mcp_server import PNG
from tests.support.site import Reply
from tests.support.stage import DOM, ON_SITE

REQUESTS = ("@grant GM_xmlhttpRequest", "@connect site.test")
CRON = f"@crontab {YEARLY}"
PICTURE = Reply(base64.b64decode(PNG), headers={"Content-Type": "image/png"})


def in_background(stage, *header, body):
    wrapped = f"tell(await (async () => {{ {body} }})().catch((error) => `threw ${{error}}`));"
    stage.install("s", "@background", *header, body=wrapped)
    return stage.heard()


def sign_in(stage):
    stage.site.pages["/in"] = Reply("in", headers={"Set-Cookie": "sid=1; Path=/; HttpOnly"})
    stage.shut(stage.open("/in"))
    stage.site.pages["/echo"] = lambda it: json.dumps(
        [it.headers.get(name) for name in ("origin", "cookie")]
    )


def test_a_request_has_no_origin_and_keeps_the_login_beside_its_own_cookies(stage):
    sign_in(stage)
    body = """const send = async (more) => JSON.parse((await GM.xmlHttpRequest(
        {url: `${SITE}/echo`, method: "POST", ...more})).responseText);
      return Promise.all([{}, {headers: {Cookie: "b=2"}}, {headers: {cookie: ""}},
        {cookie: "sid=2"}, {cookie: "b=2", anonymous: true},
        {headers: {Origin: "https://a.example"}}].map(send));"""
    assert in_background(stage, *REQUESTS, body=body) == [
        [None, "sid=1"],
        [None, "b=2; sid=1"],
        [None, "sid=1"],
        [None, "sid=2"],
        [None, "b=2"],
        ["https://a.example", "sid=1"],
    ]


def test_an_answer_has_its_cookies_states_stream_and_empty_values(stage):
    stage.site.pages["/"] = Reply("not json", headers={"Set-Cookie": "k=v"})
    body = """const seen = [];
      const get = (more) => GM.xmlHttpRequest({url: SITE, nocache: true, ...more});
      const answer = await get({responseType: "json",
        onprogress: (it) => seen.push(`${it.loaded} B`),
        onreadystatechange: (it) => seen.push(it.readyState)});
      const stream = await new Promise((resolve) => get({responseType: "stream",
        onloadstart: (it) => resolve(it.response)}));
      const failed = await new Promise((onerror) =>
        GM_xmlhttpRequest({url: "http://site.test:1/", onerror}));
      const cookies = [answer, await get({url: OTHER})]
        .map((it) => /set-cookie: k=v/.test(it.responseHeaders));
      return [seen, cookies, typeof answer.response,
        await new Response(stream).text(), failed.responseText];"""
    assert in_background(stage, *REQUESTS, "@connect *", body=body) == [
        [1, 2, 3, "8 B", 4],
        [True, False],
        "undefined",
        "not json",
        "",
    ]


def test_a_notifications_image_is_given_to_the_browser(stage):
    data_url = f"data:image/png;base64,{PNG}"
    options = {"type": "basic", "title": "t", "message": "m", "iconUrl": data_url}
    create = f"chrome.notifications.create('n', {json.dumps(options)})"
    assert stage.browser.in_extension(f"fetch('{data_url}').then(() => {create})") == "n"


def test_a_request_to_another_host_goes_on_once_the_user_allows_it(stage):
    body = """for (const url of [SITE, OTHER]) {
      tell(await GM.xmlHttpRequest({url}).then((it) => it.status, (it) => it.code)); }"""
    script = stage.install("s", "@background", "@grant GM_xmlhttpRequest", body=body)
    for host, method, outcome in [
        ("site.test", "allow", 200),
        ("other.test", "disallow", "forbidden"),
    ]:
        until(lambda host=host: host in stage.host.call("script.list")[0]["refusedHosts"])
        until(lambda: stage.browser.in_extension("chrome.notifications.getAll()"))
        assert not stage.has_heard()
        stage.host.call(f"script.{method}", id=script["id"], hosts=[host])
        assert stage.heard() == outcome


def test_each_run_of_a_body_starts_clean(stage):
    body = """const run = Date.now(), was = typeof leaked; leaked = 1;
      setInterval(() => GM_setValue("tick", run), 30);
      GM_addValueChangeListener("ping", () =>
        GM_setValue("heard", [...GM_getValue("heard", []), run]));
      const ticks = new Set();
      GM_addValueChangeListener("tick", (name, old, now) => ticks.add(now));
      GM_setValue("heard", []); GM_setValue("ping", run);
      await sleep(200);
      return [was, ticks.size, GM_getValue("heard").length];"""
    grants = (f"@grant GM_{it}" for it in ("getValue", "setValue", "addValueChangeListener"))
    stage.install("s", CRON, *grants, body=body)
    assert [stage.host.run(stage.task("s"))["data"] for _ in range(3)] == [["undefined", 1, 1]] * 3


def test_a_body_that_never_settles_ends_when_its_work_does_and_says_so(stage):
    work = """return new Promise(() =>
      setTimeout(() => GM_xmlhttpRequest({url: SITE, onload() { %s }}), 500));"""
    for name, last in [("fine", "tell('done')"), ("broken", "missing()")]:
        stage.install(name, CRON, *REQUESTS, body=work % last)
        stage.host.call("task.runNow", id=stage.task(name)["id"])
    fine, broken = (
        until(lambda name=name: "endtime" in (run := stage.host.runs(stage.task(name))[0]) and run)
        for name in ("fine", "broken")
    )
    assert (stage.heard(), "never settled" in fine["result"]) == ("done", True)
    assert "missing" in broken["error"]


def test_the_small_facts_resources_and_downloads(stage):
    stage.site.pages |= {"/a.txt": "猫", "/a.png": PICTURE}
    header = [f"@resource {it} {stage.site.url(f'/a.{it}')}" for it in ("txt", "png")]
    header += [f"@grant GM_{it}" for it in ("getResourceText", "download", "cookie")]
    body = """const saved = await new Promise((onload) =>
        GM_download({url: `${SITE}/a.txt`, onload}));
      const set = await new Promise((done) =>
        GM_cookie("set", {url: SITE, name: "a", value: "1"}, done));
      return [GM_getResourceText("txt"), GM_getResourceURL("png").slice(0, 15), saved.path,
        typeof set, GM_info.version, GM_info.script.grant.length,
        new CATRetryError("m", 1).msg, unsafeWindow === window];"""
    version = stage.host.call("hello")["version"]
    assert in_background(
        stage, *header, "@grant unsafeWindow", "@connect site.test", body=body
    ) == [*("猫", "data:image/png;", "downloads/a.txt", "undefined", version, 3, "m", True)]
    (listed,) = stage.host.call("script.list")
    assert listed["warnings"] == []


def echo_one_message(server):
    with server, server.accept()[0] as peer:
        key = peer.recv(4000).split(b"Sec-WebSocket-Key: ")[1].split()[0]
        proof = base64.b64encode(
            hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
        )
        lines = [b"HTTP/1.1 101 OK", b"Upgrade: websocket", b"Connection: Upgrade"]
        peer.sendall(b"\r\n".join([*lines, b"Sec-WebSocket-Accept: " + proof, b"", b""]))
        frame = peer.recv(100)
        text = bytes(byte ^ frame[2 + at % 4] for at, byte in enumerate(frame[6:]))
        peer.sendall(bytes([0x81, len(text)]) + text)
        peer.recv(100)


def test_a_background_script_has_images_sockets_and_windows_within_its_hosts(stage):
    stage.site.pages["/a.png"] = PICTURE
    server = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=echo_one_message, args=[server], daemon=True).start()
    body = f"""const image = new Image();
      const socket = new WebSocket("ws://127.0.0.1:{server.getsockname()[1]}/");
      socket.onopen = () => socket.send("hi");
      const heard = new Promise((resolve) => socket.addEventListener("message", resolve));
      await new Promise((resolve) => {{ image.onload = resolve; image.src = `${{SITE}}/a.png`; }});
      window.open(`${{SITE}}/opened`);
      window.open(`${{OTHER}}/not`); new Image().src = `${{OTHER}}/not`;
      new WebSocket("ws://third.test/");
      const {{data}} = await heard; socket.close();
      return [image.width, data];"""
    assert in_background(stage, *REQUESTS, "@connect 127.0.0.1", body=body) == [1, "hi"]
    until(lambda: len(stage.host.call("script.list")[0]["refusedHosts"]) == 2)
    until(lambda: "/opened" in [visit.path for visit in stage.site.visits])
    assert "/not" not in [visit.path for visit in stage.site.visits]


def test_a_menu_asks_for_text_and_a_script_opens_its_settings(stage):
    body = """CAT_registerMenuInput("Count", tell, {inputType: "number"});
      GM_registerMenuCommand("Token", () => tell(prompt("Which?")));
      GM_registerMenuCommand("Settings", () => CAT_userConfig());"""
    grants = ("@grant CAT_registerMenuInput", "@grant CAT_userConfig")
    script = stage.install("s", "@background", *grants, body=body)
    popup = stage.browser.open(stage.browser.extension_url("ui/dashboard.html"))
    ask = "import('./lib/host.js').then(({call}) => call(%r, %s))"
    entries = until(lambda: popup.evaluate(ask % ("menu.list", {})))
    assert ["input" in each for each in entries] == [True, True, False]
    for entry, heard in zip(entries, [7, "7", None], strict=True):
        click = {key: entry[key] for key in ("scriptId", "context", "id")} | {"text": "7"}
        popup.evaluate(ask % ("menu.click", click))
        assert heard is None or stage.heard() == heard
    pages = "chrome.runtime.getContexts({}).then((all) => all.map((it) => it.documentUrl))"
    until(lambda: script["id"] in str(stage.browser.in_extension(pages)))
    popup.close()


def test_a_script_for_private_windows_or_for_the_menu_does_not_run_at_each_load(stage):
    stage.install("private", ON_SITE, "@run-in incognito-tabs", body="tell('private')")
    stage.install("menu", ON_SITE, "@run-at context-menu", body="tell('menu')")
    assert stage.ask("@run-in normal-tabs", body="await sleep(300); return 'normal'") == "normal"
    assert stage.heard_nothing_more()


def test_a_monitor_tells_what_a_click_brought(stage):
    stage.site.pages["/"] = """<button onclick="alert('Hi'); this.after(Object.assign(
        document.createElement('p'), {textContent: 'Saved'}))">Go</button>"""
    body = """const dom = CAT.agent.dom, {tabId} = await dom.navigate(SITE);
      await dom.startMonitor(tabId);
      const before = await dom.peekMonitor(tabId);
      await dom.click("button");
      const {dialogs, addedNodes} = await dom.stopMonitor(tabId);
      return [before.hasChanges, dialogs, addedNodes.map((it) => it.text)];"""
    assert in_background(stage, DOM, body=body) == [
        False,
        [{"type": "alert", "message": "Hi"}],
        ["Saved"],
    ]


def test_ten_scripts_move_in_with_one_command_and_run_with_their_settings(stage, tmp_path):
    sign_in(stage)
    library, config = "https://cdn.example/twice.js", "me:\n  name: {default: nobody}"
    body = f"""/* ==UserConfig==\n{config}\n==/UserConfig== */
      return new Promise((resolve) => GM_xmlhttpRequest({{method: "POST",
        headers: {{Cookie: "b=2"}},
        url: {json.dumps(stage.url("/echo"))}, onload: ({{responseText}}) =>
          resolve([GM_getValue("me.name"), twice(GM_getValue("count")),
            JSON.parse(responseText)])}}));"""
    header = (
        CRON,
        f"@crontab {YEARLY[:-1]}1",
        *REQUESTS,
        "@grant GM_getValue",
        f"@require {library}",
    )
    groups = [
        script_files(
            *(
                f"签到 {n}",
                userscript(f"签到 {n}", *header, body=body),
                {"me.name": f"名 {n}", "count": n},
            ),
            cached={library: "const twice = (n) => 2 * n;"},
        )
        for n in range(10)
    ]

    stage.home.catcron("import", write_zip(tmp_path / "backup.zip", *groups), "--yes")

    for n in range(10):
        run = stage.host.run(stage.task(f"签到 {n}"))
        assert run["data"] == [f"名 {n}", 2 * n, [None, "b=2; sid=1"]]
