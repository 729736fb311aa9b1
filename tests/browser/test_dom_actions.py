"""Clicking, filling, scrolling, running code and taking pictures, in each browser."""

from tests.support.browsers import PlainChromium
from tests.support.host import ROOT, until
from tests.support.site import Reply
from tests.support.stage import DOM, ON_SITE, OPFS

FRONT_TABS = "chrome.tabs.query({active: true}).then((tabs) => tabs.map((tab) => tab.id))"
PIXELS = """
    async function pixels({dataUrl}, ...points) {
      const bytes = Uint8Array.fromBase64(dataUrl.replace("data:image/jpeg;base64,", ""));
      const picture = await createImageBitmap(new Blob([bytes]));
      const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      pen.drawImage(picture, 0, 0);
      const colour = ([x, y]) => [...pen.getImageData(x, y, 1, 1).data.slice(0, 3)]
        .map((level) => Math.round(level / 255)).join("");
      return {height: picture.height, colours: points.map(colour)};
    }
"""


def in_work_tab(stage, page, body, *header):
    """What a background script returns, having left the user's tab in front."""
    stage.site.pages["/work"] = page
    stage.open()
    front = stage.browser.in_extension(FRONT_TABS)
    source = f"""
        const dom = CAT.agent.dom, main = (code) => dom.executeScript(code, {{world: "MAIN"}});
        const problem = async (call) => {{ const {{code, message}} = await failure(call);
          return `${{code}}: ${{message}}`; }};
        tell(await (async () => {{ await dom.navigate(`${{OTHER}}/work`); {body} }})()
          .catch((error) => `threw ${{error}}`));
    """
    stage.install("actor", "@background", DOM, *header, body=source)
    result = stage.heard()
    assert stage.browser.in_extension(FRONT_TABS) == front
    return result


def test_a_click_fires_the_mouses_events_and_waits_for_the_page_that_it_leads_to(stage):
    stage.site.pages["/sent"] = lambda visit: f"<title>{visit.body.decode()}</title>"
    page = """<button id=plain onpointerdown="seen.push('down')" onclick="seen.push('click')">a
        </button><a id=hash href=#two>b</a><script>seen = []</script>
        <form method=post action=/sent target=_blank><input name=q required><button id=go></form>"""
    body = """return [await dom.click("#plain"), await main("return seen"),
        (await dom.click("#hash")).navigated, (await problem(dom.click("#go"))).slice(0, 39),
        (await dom.fill("[name=q]", "猫")).navigated, await dom.click("#go"),
        (await dom.readPage()).title];"""
    assert in_work_tab(stage, page, body) == [
        {"success": True, "navigated": False, "url": stage.url("/work", "other.test")},
        ["down", "click"],
        True,
        "conflict: #go did not send its form. q:",
        False,
        {"success": True, "navigated": True, "url": stage.url("/sent", "other.test")},
        "q=%E7%8C%AB",
    ]


def test_a_click_that_cannot_have_its_effect_is_an_error(stage):
    stage.site.pages["/loop"] = Reply(status=302, headers={"Location": "/loop"})
    page = """<button disabled><b>a</b></button><i onclick="alert('done'); told = true">b</i>
        <u onclick="sure = confirm('Sure?')">c</u><a href=/loop>d</a>"""
    body = """return [await problem(dom.click("q")), await problem(dom.click("b")),
        (await failure(dom.click("##"))).code, (await dom.click("i")).success,
        await main("return told"), await problem(dom.click("u")),
        await main("confirm = () => true"), (await dom.click("u")).success,
        await main("return sure"), (await failure(dom.click("a"))).code];"""
    assert in_work_tab(stage, page, body) == [
        "notFound: q matches nothing",
        "conflict: b is disabled",
        *("invalidParams", True, True),
        "conflict: the page asked “Sure?”, and was told no",
        *(None, True, True, "network"),
    ]


def test_a_link_to_a_new_tab_opens_one_behind_that_closes_with_the_script(stage):
    body = """const {navigated, newTab} = await dom.click("a");
        return [navigated, newTab.url, (await dom.readPage({tabId: newTab.tabId})).title];"""
    seen = in_work_tab(stage, "<a href=/ target=_blank>a</a>", body)
    assert seen == [False, stage.url("/", "other.test"), "Home"]
    (script,) = stage.host.call("script.list")
    stage.host.call("script.remove", id=script["id"])
    until(lambda: not stage.browser.in_extension("chrome.tabs.query({url: '*://other.test/*'})"))


def test_each_kind_of_field_is_filled_so_that_the_page_hears_of_it(stage):
    page = """<input id=react><textarea></textarea><input type=checkbox><input type=number>
        <select><option>a<option value=b>Bee</select><p contenteditable>old</p><hr>
        <input type=range><input type=color>
        <script>
          // As React does: an event counts only if the value is not the one last set through it.
          const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
          let known = "";
          Object.defineProperty(react, "value", {
            get: native.get, set(value) { native.set.call(this, known = value); }});
          heard = [];
          oninput = ({target}) => {
            if (target === react && react.value === known) return;
            heard.push(target.checked || (target.value ?? target.textContent));
          };
        </script>"""
    body = r"""
        for (const pair of [["#react", 42], ["textarea", "a\nb"], ["[type=checkbox]", true],
          ["select", "Bee"], ["p", "<new>"]]) await dom.fill(...pair);
        const wrong = [["select", "z"], ["[type=number]", "ten"], ["hr", "x"],
          ["[type=range]", 150], ["[type=color]", "red"], ["[type=checkbox]", "valueOf"]];
        await dom.fill("[type=range]", 20);
        return [[...new Set(await main("return heard"))].filter((one) => one !== ""),
          ...(await Promise.all(wrong.map((pair) => problem(dom.fill(...pair)))))];"""
    assert in_work_tab(stage, page, body) == [
        ["42", "a\nb", True, "b", "<new>", "20"],
        "notFound: select has no option “z”",
        "invalidParams: [type=number] is a number field, and does not take that value",
        "invalidParams: hr is not a field that takes text",
        "invalidParams: [type=range] is a range field, and does not take that value",
        "invalidParams: [type=color] is a color field, and does not take that value",
        'invalidParams: [type=checkbox] takes "true" or "false"',
    ]


def test_scrolling_moves_the_page_or_a_box_and_the_page_hears_of_it(stage):
    page = """<!doctype html><div style="height: 100px; overflow: auto"><p style="height: 500px;
        margin: 0"></div><p style="height: 5000px"><script>onscroll = () => moved = true</script>"""
    body = """return [await dom.scroll("down", {selector: "div"}),
        (await dom.scroll("bottom")).atBottom, await main("return moved"),
        (await dom.scroll("up")).atBottom, (await dom.scroll("top")).scrollTop];"""
    assert in_work_tab(stage, page, body) == [
        {"scrollTop": 80, "scrollHeight": 500, "clientHeight": 100, "atBottom": False},
        *(True, True, False, 0),
    ]


def test_code_runs_under_a_strict_policy_and_reaches_no_extension_api(stage):
    stage.site.pages["/own.js"] = Reply("mine = 7", headers={"Content-Type": "text/javascript"})
    policy = {"Content-Security-Policy": "script-src 'self'"}
    page = Reply("<title>Work</title><script src=/own.js></script>", headers=policy)
    body = """return [await dom.executeScript(`await 0; return [document.title, typeof mine,
          typeof (globalThis.browser ?? globalThis.chrome)?.runtime?.connect, typeof CAT] // end`),
        await main("return {mine}"), await problem(dom.executeScript("throw new Error('no')")),
        (await problem(dom.executeScript("const = 1"))).slice(0, 35),
        (await problem(main("const = 1"))).slice(0, 35)];"""
    assert in_work_tab(stage, page, body) == [
        ["Work", "undefined", "undefined", "undefined"],
        {"mine": 7},
        "browser: the code threw Error: no",
        *["browser: the code threw SyntaxError"] * 2,
    ]


def test_isolated_code_shares_nothing_with_a_script_in_that_page_or_another_scripts_code(stage):
    body = """globalThis.own = 1;
        await CAT.agent.dom.executeScript("globalThis.left = typeof own");
        tell(await CAT.agent.dom.executeScript("return left"));"""
    stage.install("first", ON_SITE, DOM, body=body)
    stage.open()
    assert stage.heard() == "undefined"
    body = """const [{tabId}] = await CAT.agent.dom.listTabs();
        tell(await CAT.agent.dom.executeScript("return [typeof own, typeof left]", {tabId}));"""
    stage.install("second", "@background", DOM, body=body)
    assert stage.heard() == ["undefined", "undefined"]


def test_a_picture_is_of_the_work_tab_whole_or_in_part(stage):
    page = """<!doctype html><body style="margin: 0"><div style="height: 1000px; background: red">
        </div><p style="margin: 0; height: 200px; background: blue">"""
    body = f"""{PIXELS}
        const saved = await dom.screenshot({{selector: "p", saveTo: "/shots/p.jpg"}});
        return [(await pixels(await dom.screenshot(), [9, 9])).colours,
          await pixels(await dom.screenshot({{fullPage: true}}), [9, 980], [9, 1020]),
          await pixels(saved, [9, 9], [9, 190]), saved.path,
          saved.size === (await CAT.agent.opfs.read(saved.path, "blob")).size];"""
    assert in_work_tab(stage, page, body, OPFS) == [
        ["100"],
        {"height": 1200, "colours": ["100", "001"]},
        {"height": 200, "colours": ["001", "001"]},
        *("shots/p.jpg", True),
    ]


def test_a_hidden_tab_of_the_users_is_never_answered_with_the_one_in_front(stage):
    stage.site.pages["/red"] = "<body bgcolor=red>"
    stage.open("/red")
    body = f"""{PIXELS}
        const {{tabId}} = (await dom.listTabs()).find((tab) => tab.url.endsWith("/red"));
        return dom.screenshot({{tabId}})
          .then(async (shot) => (await pixels(shot, [9, 9])).colours, (error) => error.code);"""
    expected = "conflict" if isinstance(stage.browser, PlainChromium) else ["100"]
    assert in_work_tab(stage, "", body) == expected


def test_navigating_to_the_fragment_that_is_shown_reloads(stage):
    body = 'for (const _ of [1, 2, 3]) await dom.navigate(`${OTHER}/work#/page/2`); return "done";'
    assert in_work_tab(stage, "<p>list", body) == "done"
    assert [visit.path for visit in stage.site.visits].count("/work") == 3


def test_the_check_in_example_presses_the_button_once_with_the_users_login(stage):
    pressed = []

    def daily(visit):
        if "member=yes" not in visit.headers.get("cookie", ""):
            return "Please log in"
        if visit.method == "POST":
            pressed.append(visit)
        form = "<form method=post><button id=check-in>Check in</button></form>"
        return "<p class=checked-in>Day 7" if pressed else form

    stage.site.pages["/daily"] = daily
    stage.site.pages["/login"] = Reply("in", headers={"Set-Cookie": "member=yes; Path=/"})
    source = (ROOT / "docs/examples/check-in-button.user.js").read_text("utf-8")
    assert len(source.partition("==/UserScript==")[2].strip().splitlines()) <= 15
    script = stage.install_source(source.replace("https://forum.example.com", stage.url("")))
    task = stage.task("Check in")
    assert (script["warnings"], task["jitterSeconds"], task["retry"]["times"]) == ([], 1800, 3)

    stage.host.call("task.update", id=task["id"], changes={"retry": None})
    assert "logged in?" in stage.host.run(task)["error"]
    stage.open("/login")
    assert [stage.host.run(task)["result"] for _ in range(2)] == ["Day 7", "Day 7"]
    assert len(pressed) == 1


def test_a_navigation_tells_the_pages_status(stage):
    body = "return (await dom.navigate(`${OTHER}/work?again`)).status;"
    assert in_work_tab(stage, Reply("Bad gateway", 502), body) == 502
