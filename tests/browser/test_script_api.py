"""What a userscript can do, and what it and its page cannot, in each browser."""

import hashlib

import pytest

from tests.support.browsers import PlainChromium
from tests.support.host import Page, until
from tests.support.site import Reply
from tests.support.stage import DOM, ON_SITE, OPFS, TASK

VALUES = [f"@grant GM_{name}" for name in ("getValue", "setValue", "deleteValue", "listValues")]


def test_a_script_manages_its_tasks_as_scriptcat_scripts_do(stage):
    seen = stage.ask(
        TASK,
        body="""
        const api = CAT.agent.task, task = await make();
        const renamed = await api.update(task.id, {...task, generation: 3, name: "new"});
        const listener = api.addListener(task.id, () => {});
        await api.removeListener(listener);
        return [renamed.name, typeof await listener, (await api.list()).length,
          await api.runNow(task.id) === undefined, (await api.listRuns(task.id))[0].status,
          await api.remove(task.id, {}), await api.remove(task.id),
          await api.get(task.id) === undefined];
        """,
    )
    assert seen == ["new", "number", 1, True, "waiting", True, False, True]


def test_bad_options_reject_with_an_error_that_names_the_field(stage):
    bad = {
        "crontab": '{crontab: "61 * * * *"}',
        "mode": '{mode: "sometimes"}',
        "maxIterations": "{maxIterations: NaN}",
        "colour": '{colour: "red"}',
        "skills": '{skills: ["juggling"]}',
    }
    calls = ", ".join(f'await failure(make("x", {options}))' for options in bad.values())
    for field, error in zip(bad, stage.ask(TASK, body=f"return [{calls}];"), strict=True):
        assert error["isError"]
        assert error["code"] in ("invalidParams", "invalidCron")
        assert field in error["message"]
    assert stage.host.call("task.list") == []


def test_a_lone_surrogate_gets_an_answer_and_the_connection_lives(stage):
    body = r'await failure(make("a\ud800")); return (await make("fine")).name;'
    assert stage.ask(TASK, body=body) == "fine"


def test_a_result_of_several_megabytes_arrives_whole(stage):
    body = """
        const text = '猫"\\\\😺'.repeat(420000);
        await CAT.agent.opfs.write("big.txt", text);
        return (await CAT.agent.opfs.read("big.txt")).content === text;
    """
    assert stage.ask(OPFS, body=body) is True


def test_files_round_trip_as_text_blobs_and_data_urls(stage):
    seen = stage.ask(
        OPFS,
        body="""
        const files = CAT.agent.opfs;
        await files.write("a/blob.png", new Blob([new Uint8Array([0, 255, 7])]));
        await files.write("a/url.txt", "data:text/plain;base64,aGk=");
        await files.write("a/as-is.txt", "data:;base64,aGk=", "text");
        const {data, mimeType} = await files.read("a/blob.png", "blob");
        const text = async (name) => (await files.read(`a/${name}.txt`)).content;
        return [data.size, mimeType, await text("url"), await text("as-is"), await files.list(),
          await files.delete("a"), (await failure(files.read("../x"))).code];
        """,
    )
    folder = {"name": "a", "type": "directory", "size": 0}
    assert seen == [
        3,
        "image/png",
        "hi",
        "data:;base64,aGk=",
        [folder],
        {"success": True},
        "forbidden",
    ]


def test_a_script_runs_under_a_strict_csp_and_the_page_sees_nothing(stage):
    policy = "default-src 'none'; require-trusted-types-for 'script'"
    stage.site.pages["/"] = Reply("<title>x</title>", headers={"Content-Security-Policy": policy})
    stage.install("quiet", ON_SITE, TASK, body="document.title = (await make()).name;")
    tab = stage.open()
    until(lambda: tab.evaluate("document.title") == "task")
    probe = "[typeof CAT, typeof GM, typeof catcronRun, typeof window.chrome?.runtime?.connect]"
    assert tab.evaluate(probe) == ["undefined"] * 4


def test_a_script_cannot_use_anothers_things_or_what_it_was_not_granted(stage):
    body = """
        await GM.setValue("secret", 1); await CAT.agent.opfs.write("secret", "1");
        tell((await make()).id);
    """
    stage.install("owner", "@background", TASK, OPFS, *VALUES, body=body)
    theirs = stage.heard()
    seen = stage.ask(
        TASK,
        OPFS,
        "@grant GM_getValue",
        body=f"""
        const id = "{theirs}", api = CAT.agent.task;
        // Round the API, straight to the extension, as the user or with a guessed token.
        const port = (globalThis.browser ?? chrome).runtime.connect({{name: "ui"}});
        const raw = new Promise((resolve) => port.onMessage.addListener(resolve));
        port.postMessage({{type: "call", id: 1, method: "task.list", params: {{}}}});
        return [await api.list(), await api.remove(id), (await failure(api.runNow(id))).code,
          (await failure(api.addListener(id, () => {{}}))).code, GM_getValue("secret", "none"),
          await CAT.agent.opfs.list(), typeof CAT.agent.dom, typeof GM_setValue,
          (await raw).error.code];
        """,
    )
    assert seen == [
        *([], False, "notFound", "notFound", "none", []),
        *("undefined", "undefined", "unauthorized"),
    ]


def test_a_background_script_has_no_extension_api(stage):
    body = """
        let parentRights = "blocked";
        try { parentRights = typeof parent.chrome.runtime; } catch {}
        tell([typeof globalThis.chrome?.runtime, typeof globalThis.browser?.runtime,
          parentRights, self.origin]);
    """
    stage.install("boxed", "@background", body=body)
    assert stage.heard() == ["undefined", "undefined", "blocked", "null"]


def test_values_outlive_the_page_and_reach_the_scripts_other_pages(stage):
    body = """
        const visits = GM_getValue("visits", {count: 0}).count + 1;
        GM_setValue("visits", {count: visits});
        await GM.setValue("gone", 1); await GM.deleteValue("gone");
        await tell([visits, GM_listValues(), GM_info.script.name]);
        if (visits === 1) {
          while ((await GM.getValue("visits")).count === 1) await sleep(50);
          tell("the first page saw it");
        }
    """
    stage.install("counter", ON_SITE, *VALUES, body=body)
    stage.open()
    assert stage.heard() == [1, ["visits"], "counter"]
    stage.open()
    heard = [stage.heard(), stage.heard()]
    assert [2, ["visits"], "counter"] in heard
    assert "the first page saw it" in heard


@pytest.mark.parametrize("place", [ON_SITE, "@background"])
def test_requests_start_at_and_are_answered_from_connect_hosts_only(stage, place):
    stage.site.pages["/echo"] = lambda visit: Reply(f'{{"got": "{visit.body.decode()}"}}')
    stage.site.pages["/away"] = Reply(status=302, headers={"Location": stage.url("/")})
    body = """
        const posted = await GM.xmlHttpRequest(
          {url: `${OTHER}/echo`, method: "POST", data: "猫", responseType: "json"});
        const missing = await new Promise((onload) =>
          GM_xmlhttpRequest({url: `${OTHER}/no`, onload}));
        const refused = await new Promise((onerror) =>
          GM_xmlhttpRequest({url: `${SITE}/x`, timeout: 1000, onerror}));
        const redirected = await failure(GM.xmlHttpRequest({url: `${OTHER}/away`, timeout: 1000}));
        tell([posted.response, missing.status, missing.responseText, refused.code,
          redirected.code]);
    """
    stage.install("fetcher", place, "@grant GM_xmlhttpRequest", "@connect other.test", body=body)
    stage.open()
    assert stage.heard() == [{"got": "猫"}, 404, "not found", "forbidden", "forbidden"]
    assert "/x" not in [visit.path for visit in stage.site.visits]


def test_logs_and_notifications_reach_the_user(stage):
    body = 'await GM.log("seen", {n: 1}); await GM.notification("hello", "title"); return 1;'
    stage.ask("@grant GM_log", "@grant GM.notification", body=body)
    assert 'seen {"n":1}' in (stage.home.state / "engine.log").read_text()
    until(lambda: stage.browser.in_extension("chrome.notifications.getAll()"))


def test_pages_are_read_in_a_work_tab(stage):
    late = "setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<i> late </i>'), 200)"
    stage.site.pages["/prices"] = (
        f"<title>Prices</title><div><b>42</b><u>ad</u><svg></svg><script>{late}</script></div>"
    )
    seen = stage.ask(
        DOM,
        body="""
        const dom = CAT.agent.dom, {title, tabId} = await dom.navigate(`${OTHER}/prices`);
        const {html} = await dom.readPage({selector: "div", removeTags: ["u"]});
        const short = await dom.readPage({selector: "b", maxLength: 4});
        const tabs = await dom.listTabs();
        return [title, html, [short.html, short.truncated, short.totalLength],
          (await dom.waitFor("i")).element, await dom.waitFor("q", {timeout: 50}),
          tabs.map((tab) => tab.url), (await dom.readPage({tabId: tabs[0].tabId})).title,
          (await failure(dom.readPage({selector: "q"}))).code,
          (await failure(dom.navigate("file:///etc/hostname"))).code];
        """,
    )
    assert seen == [
        "Prices",
        "<div><b>42</b></div>",
        ["<b>4", True, 9],
        {"selector": "i", "tag": "i", "text": "late", "visible": True},
        {"found": False},
        [stage.url()],
        "Home",
        "notFound",
        "invalidParams",
    ]


def test_a_page_that_does_not_load_is_an_error(stage):
    stage.site.pages["/loop"] = Reply(status=302, headers={"Location": "/loop"})
    error = stage.ask(DOM, body="return failure(CAT.agent.dom.navigate(`${OTHER}/loop`));")
    assert error["code"] == "network"


@pytest.mark.parametrize(
    ("header", "runs_on"),
    [
        (["@match http*://*.site.test/a*"], {"site.test/a", "www.site.test/a"}),
        (["@match *://site.*/*"], {"site.test/a", "site.test/b"}),
        (["@include *other*", "@include http://www.*"], {"other.test/a", "www.site.test/a"}),
        ([r"@include /\/B$/"], {"site.test/b"}),
        (["@match *://*/*", "@exclude */a", "@exclude-match *://other.test/*"], {"site.test/b"}),
    ],
)
def test_scripts_run_where_their_header_says(stage, header, runs_on):
    stage.site.pages["/a"] = stage.site.pages["/b"] = "<title>no</title>"
    stage.install("picky", *header, "@run-at document-end", body='document.title = "yes";')
    tab, ran_on = stage.open(), set()
    for place in ("site.test/a", "site.test/b", "www.site.test/a", "other.test/a"):
        tab.goto(stage.url(place[-2:], place[:-2]))
        if place in runs_on:  # In a new process, Firefox may inject after the page has loaded.
            until(lambda: tab.evaluate("document.title") == "yes")
        if tab.evaluate("document.title") == "yes":
            ran_on.add(place)
    assert ran_on == runs_on


def test_run_at_and_noframes_are_followed(stage):
    stage.site.pages["/"] = '<iframe src="/inner"></iframe>'
    stage.site.pages["/inner"] = "inner"
    body = (
        "tell([GM_info.script.name, location.pathname, document.readyState === 'loading'].join())"
    )
    stage.install("early", ON_SITE, "@run-at document-start", "@noframes", body=body)
    stage.install("framed", ON_SITE, body=body)
    stage.open()
    heard = {stage.heard() for _ in range(3)}
    assert heard == {"early,/,true", "framed,/,false", "framed,/inner,false"}
    assert stage.heard_nothing_more()


def test_a_required_library_runs_first_and_is_fetched_once(stage):
    library = stage.site.pages["/lib.js"] = "function double(n) { return 2 * n } // no newline"
    digest = hashlib.sha256(library.encode()).hexdigest()
    header = f"@require {stage.site.url('/lib.js')}#sha256={digest}"
    stage.install("asked", ON_SITE, header)
    assert stage.ask(header, body="return double(21);") == 42
    assert [visit.path for visit in stage.site.visits].count("/lib.js") == 1


@pytest.mark.parametrize("place", [ON_SITE, "@background"])
def test_a_broken_script_is_reported_and_stops_no_other(stage, place):
    unparsed = stage.install("unparsed", place, body="const = 1;")
    thrower = stage.install("thrower", place, body="throw new RangeError('at the top');")
    later = stage.install("later", place, body="setTimeout(() => { throw new Error('later'); });")
    stage.install("sound", place, body="tell('ran'); // and no newline")
    stage.open()
    assert stage.heard() == "ran"
    assert "SyntaxError" in until(lambda: stage.errors(unparsed))[0]
    assert until(lambda: stage.errors(thrower)) == ["RangeError: at the top (line 6)"]
    assert "later" in until(lambda: stage.errors(later))[0]


def test_a_script_beyond_a_pages_ten_worlds_is_reported(stage):
    scripts = [stage.install(f"s{n}", ON_SITE, body="tell(1)") for n in range(11)]
    stage.open()
    limit = 10 if isinstance(stage.browser, PlainChromium) else 11
    assert [stage.heard() for _ in range(limit)] == [1] * limit
    until(lambda: sum(bool(stage.errors(script)) for script in scripts) == 11 - limit)
    assert stage.heard_nothing_more()


@pytest.mark.parametrize("count", [3, 600])
def test_writes_arrive_in_order_even_if_their_page_leaves_at_once(stage, count):
    body = f"""
      for (let n = 0; n < {count}; n++) GM_setValue(`${{n % 100}}`, n);
      location.href = OTHER;
    """
    script = stage.install("hasty", ON_SITE, "@grant GM_setValue", "@grant GM_getValue", body=body)
    stage.open()
    page, last = Page(stage.host, script, "reader"), {str(n % 100): str(n) for n in range(count)}
    until(lambda: page.call("gm.values") == last)


def test_a_call_is_answered_behind_many_that_wait_for_long(stage):
    body = """
      const task = await make("never heard");
      for (let n = 0; n < 100; n++) CAT.agent.task.run(task.id);
      tell((await CAT.agent.task.get(task.id)).name);
    """
    stage.install("patient", ON_SITE, TASK, body=body)
    stage.open()
    assert stage.heard() == "never heard"
