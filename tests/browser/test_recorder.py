"""From doing a job once to its runs, in both browsers, with real input and with no model."""

import contextlib
import json
from urllib.parse import parse_qs

import pytest

from tests.support.browsers import Firefox, PlainChromium
from tests.support.host import until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.site import Reply
from tests.support.stage import Stage
from tests.support.user import RecordingUser, User, recorded, start_recorder

PASSWORD = "hunter2secret"
SIGN_IN = """<!doctype html><title>Sign in</title><h1>Sign in</h1><form method=post>
  <label>Email <input name=email></label><label>Password <input type=password name=pw></label>
  <button>Continue</button></form>"""


def record(stage, is_awaited=True):
    user = RecordingUser(stage.open())
    start_recorder(stage.browser, user.tab.evaluate("location.href"), is_awaited)
    return user


def finish(stage, user):
    user.click("button", "Done")
    draft = recorded(stage.browser)
    stage.shut(user.tab)
    return draft


def outline(steps):
    def line(step):
        title = step.get("target", {}).get("clues", {}).get("title")
        said = [step.get(key) for key in ("value", "key", "text", "confirm")]
        return " ".join(str(each) for each in [step["do"], title, *said] if each is not None)

    return [line(step) for step in steps]


def replay(stage, draft):
    options = {key: draft.get(key) for key in ("name", "steps", "browserHosts", "watch")}
    return stage.host.run(
        stage.host.call("task.create", mode="notice", crontab="@manual", **options)
    )


class Billing:
    def __init__(self, site):
        self.numbers, self.session = [1042, 1041], "a"
        site.pages |= {
            "/": self.private(lambda _: "<h1>Account</h1><a href=/invoices>Invoices</a>"),
            "/invoices": self.private(self.invoices),
            "/pdf": self.private(self.pdf),
            "/login": self.login,
        }

    def private(self, page):
        away = Reply("", 302, {"Location": "/login?next=/"})
        return lambda it: page(it) if it.headers.get("cookie") == f"s={self.session}" else away

    def login(self, visit):
        if parse_qs(visit.body.decode()) != {"email": ["ann"], "pw": [PASSWORD]}:
            return SIGN_IN
        return Reply("", 303, {"Location": "/", "Set-Cookie": f"s={self.session}"})

    def invoices(self, _):
        row = "<tr><td>INV-{0}<td>${0}.00<td><a href=/pdf?{0}>Download</a>"
        rows = "".join(map(row.format, self.numbers))
        return f"<h1>Invoices</h1><table><tr><th>Invoice<th>Total<th>File{rows}</table>"

    def pdf(self, visit):
        named = f"attachment; filename=invoice-{visit.path[-4:]}.pdf"
        kind = "application/octet-stream"
        return Reply(
            f"%PDF {visit.path}", 200, {"Content-Type": kind, "Content-Disposition": named}
        )


@pytest.mark.parametrize("kind", [PlainChromium, Firefox], ids=["chromium", "firefox"])
def test_the_newest_invoice_reaches_the_user_s_folder_after_a_sign_in_if_asked(kind, home, site):
    with contextlib.closing(KeyringDaemon(home)), contextlib.closing(kind(home)) as browser:
        stage, billing = Stage(home, browser, site), Billing(site)
        stage.host.call("channel.add", name="Papers", folder="~/Papers")
        user = record(stage, is_awaited=False)
        user.type("[name=email]", "ann")
        user.type("[name=pw]", PASSWORD)
        user.tab.press("Enter")
        user.click("a", "Invoices")
        user.click("a", "Download")
        until(lambda: any(visit.path == "/pdf?1042" for visit in site.visits))
        user.click("button", "Done")

        form = User(until(lambda: browser.find_tab("#/recorded")))
        form.sees(".step", "Save the file behind Download in the first row")
        assert PASSWORD not in json.dumps(browser.in_extension("chrome.storage.session.get()"))
        form.fill("[data-secret]", PASSWORD)
        form.sees("label", "Papers")
        form.sees(".preview li")  # Each of these moves what is below it.
        form.click("label", "Papers")
        form.click("footer button", "Create")
        (task,) = until(lambda: stage.host.call("task.list"))
        assert outline(task["steps"][1]["steps"]) == [
            "fill Email ann",
            "fill Password",
            "press Enter",
        ]

        assert task["deliver"] == ["Papers"]
        billing.numbers.insert(0, 1043)
        billing.session = "b"
        stage.host.call("task.update", id=task["id"], changes={"crontab": "@every 1s"})

        def two_runs():
            ended = [it for it in stage.host.runs(task) if "endtime" in it and "steps" in it]
            return ended[1:] and ended

        runs = until(two_runs, seconds=90)
        assert [run.get("error") for run in runs[-2:]] == [None, None]
        until((home.path / "Papers/invoice-1043.pdf").exists)
        assert (home.path / "Papers/invoice-1043.pdf").read_text() == "%PDF /pdf?1043"
        assert [len(run["steps"][1].get("steps", [])) for run in runs[-2:]] == [0, 3]
        assert PASSWORD not in json.dumps([runs, stage.host.call("task.list")])

        # Another host never gets it, whatever the steps say.
        steps = [
            {"do": "open", "url": stage.url("/login", "other.test")},
            *task["steps"][1]["steps"],
        ]
        assert (
            "the secret is only for site.test"
            in replay(stage, {"name": "x", "steps": steps})["error"]
        )


def test_a_check_in_that_did_not_work_is_told(stage):
    answer = ["<p class=message>You checked in for day 12</p>"]
    stage.site.pages["/"] = (
        "<h1>Club</h1><form method=post action=/in><button>Check in</button></form>"
    )
    stage.site.pages["/in"] = lambda _: f"<h1>Club</h1>{answer[0]}"
    user = record(stage)
    user.click("button", "Check in")
    user.mark("This shows that it worked", "p", "You checked in")
    draft = finish(stage, user)
    assert outline(draft["steps"]) == ["open", "click Check in", "expect You checked in for day"]
    assert draft["check"] == "You checked in for day"

    answer[0] = "<p class=message>You checked in for day 13</p>"
    assert replay(stage, draft)["status"] == "success"
    answer[0] = "<p>Try again later</p>"
    draft["steps"][-1]["timeoutSeconds"] = 0.2
    assert "step 3 (expect): the page does not say" in replay(stage, draft)["error"]
    until(lambda: stage.browser.in_extension("chrome.notifications.getAll()"))
    assert stage.host.call("task.summary")["failing"]["total"] == 1


def test_a_part_that_needs_a_click_is_watched(stage):
    page = """<h1>Kettle</h1><button role=tab onclick="stock.hidden = false">Stock</button>
      <dl id=stock hidden><dt>In the shop</dt><dd>{}</dd></dl>"""
    stage.site.pages["/"] = page.format(3)
    user = record(stage)
    user.click("button", "Stock")
    user.mark("Watch this", "dd", "3")
    assert replay(stage, finish(stage, user))["reason"]["code"] == "firstRead"
    (task,) = stage.host.call("task.list")
    assert stage.host.run(task)["reason"]["code"] == "unchanged"
    stage.site.pages["/"] = page.format(8)
    assert stage.host.run(task)["data"] == {"value": 8, "text": "8"}


WIDGETS = """<!doctype html><style>
  nav ul {display: none; position: absolute; margin: 0; padding: 0 200px}
  nav:hover ul {display: block}
  #kind {margin-top: 60px}
</style>
<nav><span>More</span><ul><li><button onclick="note('archive')">Archive</button></ul></nav>
<div id=kind role=combobox aria-label=Kind onmousedown="kinds.hidden = false">Choose</div>
<div id=kinds hidden><div role=option onmousedown="note('tea'); kinds.hidden = true">Tea</div></div>
<p><label><input type=checkbox hidden onchange="note(this.checked)"><span>Gift</span></label>
<p><x-box></x-box> <button id=trap onclick="note('trap')">Trap</button><input id=forged></p>
<iframe srcdoc="<button onclick='parent.note(`own frame`)' FILLING>Own</button>"></iframe>
<iframe id=far src="OTHER/far"></iframe><a href=/next target=_blank>Onward</a>
<script>
  note = (it) => fetch(`/note?${it}`);
  document.querySelector("x-box").attachShadow({mode: "open"}).innerHTML =
    `<input placeholder=Search onchange="note(this.value)">`;
  kind.onmouseup = kind.onclick = () => {};
  forge = () => {
    trap.click();
    forged.focus();
    document.execCommand("insertText", false, "forged");
    trap.dispatchEvent(new PointerEvent("pointerdown", {bubbles: true}));
    trap.dispatchEvent(new PointerEvent("pointerup", {bubbles: true}));
    const bar = document.querySelector("catcron-recorder").shadowRoot;
    for (const it of bar.querySelectorAll("button")) it.click();
  };
</script>"""


def test_menus_shadow_trees_frames_and_new_tabs_are_followed_and_a_page_forges_no_step(stage):
    def notes():
        return [it.path[6:] for it in stage.site.visits if it.path.startswith("/note?")]

    fills_frame = "style='position: fixed; inset: 0; width: 100%; height: 100%'"
    stage.site.pages |= {
        "/": WIDGETS.replace("OTHER", stage.url("", "www.site.test")).replace(
            "FILLING", fills_frame
        ),
        "/far": f"<button {fills_frame} onclick=\"fetch('/note?far')\">Far</button>",
        "/next": "<button onclick=\"fetch('/note?last')\">Last</button>",
        "/note": "",
    }
    user = record(stage)
    user.point_at("span", "More")
    user.click("button", "Archive")
    user.tab.evaluate("forge()")
    user.click("#kind")
    user.click("[role=option]")
    user.click("span", "Gift")
    user.tab.evaluate("document.querySelector('[type=checkbox]').click()")
    user.type("[placeholder=Search]", "cups")
    user.tab.evaluate("document.execCommand('insertText', false, ' forged')")
    user.click("iframe")
    until(lambda: "own%20frame" in notes())
    user.click("#far")
    until(lambda: "far" in notes())
    user.click("a", "Onward")
    last = RecordingUser(until(lambda: stage.browser.find_tab("/next")))
    last.click("button", "Last")
    last.click("button", "Done")
    draft = recorded(stage.browser)
    last.tab.close()
    assert outline(draft["steps"]) == [
        "open",
        "hover More",
        "click Archive",
        "click Kind",
        "click Tea",
        "fill Gift True",
        "fill Search cups",
        "click Own",
        "click Far",
        "click Onward",
        "click Last",
    ]
    assert draft["browserHosts"] == ["www.site.test"]
    stage.site.visits.clear()
    assert replay(stage, draft).get("error") is None
    assert notes() == ["archive", "tea", "true", "cups", "own%20frame", "far", "last"]


def test_enter_that_sends_is_a_step_and_enter_that_adds_a_line_is_not(stage):
    stage.site.pages["/"] = """<textarea id=note aria-label=Note></textarea><textarea id=chat
      aria-label=Chat onkeydown="return event.key !== 'Enter'"></textarea>"""
    user = record(stage)
    for field in ("#note", "#chat"):
        user.type(field, ["a", "Enter"])
    assert outline(finish(stage, user)["steps"]) == [
        "open",
        "fill Note a\n",
        "fill Chat a",
        "press Enter",
    ]


def test_enter_keeps_its_place_on_a_page_whose_timers_are_behind(stage):
    stage.site.pages["/"] = """<script>
      const work = () => { for (const end = Date.now() + 25; Date.now() < end; ); };
      const load = () => { for (let n = 0; n < 60; n++) setTimeout(work); };
      </script><textarea aria-label=Chat oninput="load()"
        onkeydown="return event.key !== 'Enter'"></textarea>"""
    user = record(stage)
    user.type("textarea", ["a", "Enter"])
    assert outline(finish(stage, user)["steps"]) == ["open", "fill Chat a", "press Enter"]
