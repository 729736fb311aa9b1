"""Steps in a hidden tab of both browsers, on pages that behave as apps do."""

import json

import pytest

from tests.support.host import until
from tests.support.site import Reply
from tests.support.stage import DOM, TASK

STRICT = {"Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'"}
PDF = b"%PDF-1.4 invoice \xff"


def click(name, **more):
    return {"do": "click", "target": {"name": name}, **more}


def fill(name, value):
    return {"do": "fill", "target": {"name": name}, "value": value}


def expect(text, **more):
    return {"do": "expect", "text": text, **more}


def job(stage, *steps, **options):
    steps = [{"do": "open", "url": stage.url()}, *({"timeoutSeconds": 10} | it for it in steps)]
    return stage.host.call(
        "task.create", name="job", mode="notice", crontab="@manual", steps=steps, **options
    )


def run(stage, *steps, **options):
    return stage.host.run(job(stage, *steps, **options))


def app(stage, html, script="", headers=STRICT):
    stage.site.pages["/"] = Reply(
        f"<!doctype html>{html}<script src=/app.js></script>", 200, headers
    )
    helpers = "const save = (it) => fetch('/save', {method: 'POST', body: JSON.stringify(it)});"
    stage.site.pages["/app.js"] = Reply(helpers + script, 200, {"Content-Type": "text/javascript"})
    stage.site.pages["/save"] = "saved"


def saved(stage):
    return [json.loads(it.body) for it in stage.site.visits if it.path == "/save"]


def test_a_page_that_waits_to_be_drawn_works_hidden_and_under_a_strict_policy(stage):
    app(
        stage,
        "<div id=root></div><p id=end>The end</p>",
        """
        requestAnimationFrame(() => requestAnimationFrame(() => {
          new IntersectionObserver(() => new ResizeObserver(() => {
            root.innerHTML ||= "<button id=open_>Open</button><div id=menu>Menu</div>";
            menu.style.cssText = "opacity: 0; transition: opacity .3s";
            open_.onclick = () => (menu.clientWidth, menu.style.opacity = 1);
            menu.ontransitionend = () => {
              menu.innerHTML = "<button>Renew</button>";
              menu.onclick = () => setTimeout(() => save("renewed"), 300);
            };
          }).observe(end)).observe(end);
        }));""",
    )
    front = "chrome.tabs.query({active: true}).then((tabs) => tabs.map((tab) => tab.id))"
    before = stage.browser.in_extension(front)
    ended = run(stage, click("Open"), click("Renew"))
    assert (ended["status"], ended["result"], saved(stage)) == ("success", "Done.", ["renewed"])
    assert [step["status"] for step in ended["steps"]] == ["success"] * 3
    assert stage.browser.in_extension(front) == before


def test_fields_of_each_kind_are_filled_and_enter_sends_the_form(stage):
    app(
        stage,
        """<form id=form><p>Code: <b>K7</b></p><label>Note <input name=note></label>
        <label>Size <select name=size><option value=s>Small<option value=l>Large</select></label>
        <label><input type=checkbox name=gift> Gift</label>
        <div id=editor contenteditable aria-label=Message>old</div><button>Send</button></form>""",
        """form.onsubmit = (event) => {
          event.preventDefault();
          save({...Object.fromEntries(new FormData(form)), message: editor.textContent});
        };""",
    )
    task = job(
        stage,
        {"do": "read", "target": {"selector": "b"}, "name": "code"},
        fill("Size", "Large"),
        fill("Gift", True),
        fill("Message", "<i>Hi</i>"),
        fill("Note", "{{code}} for {{input}}"),
        {"do": "press", "key": "enter"},
    )
    stage.host.call("task.runNow", id=task["id"], input="Ann")
    ended = until(lambda: [it for it in stage.host.runs(task) if "endtime" in it])[0]
    assert (ended.get("error"), ended.get("data")) == (None, {"code": "K7"})
    assert saved(stage) == [
        {"note": "K7 for Ann", "size": "l", "gift": "on", "message": "<i>Hi</i>"}
    ]


def test_a_question_is_answered_yes_only_by_a_step_that_says_so(stage):
    app(stage, "<button id=go>Delete</button>", "go.onclick = () => confirm('Sure?') && save(1)")
    assert "asked “Sure?”, and was told no" in run(stage, click("Delete"))["error"]
    assert saved(stage) == []
    assert run(stage, click("Delete", confirm=True))["status"] == "success"
    assert saved(stage) == [1]


def test_nothing_is_done_after_a_doubt_and_what_was_sent_is_not_tried_again(stage):
    buttons = "<button>Start</button><p>A <button>Pay</button><p>B <button>Pay</button>"
    app(stage, buttons + "<button>End</button>", "onclick = (it) => save(it.target.textContent)")
    doubtful = click("Pay", timeoutSeconds=0.1, optional=True)
    task = job(stage, click("Start"), doubtful, click("End"), retry={"times": 2})
    ended = stage.host.run(task)
    assert ended["error"].startswith("step 3 (click): “Pay” was not found for certain")
    assert [it["status"] for it in ended["steps"]] == ["success", "success", "error", "skipped"]
    assert (saved(stage), len(stage.host.runs(task))) == (["Start"], 1)

    doubt = stage.host.call("watch.doubt", id=task["id"])
    assert (doubt["step"], bool(doubt["picture"])) == ([2], True)
    stage.host.call("steps.mend", id=task["id"], step=[2], target=doubt["candidates"][0]["target"])
    assert stage.host.run(task)["status"] == "success"
    assert saved(stage) == ["Start", "Start", "Pay", "End"]


@pytest.mark.parametrize(
    ("answer", "script", "error"),
    [
        (Reply("Oops", 500), "", "answered HTTP 500"),
        (Reply("", 403), "go.onclick = () => !save(1)", "answered HTTP 403"),
        (Reply("", 422), "go.onclick = () => !save(1).then(() => fetch('/'))", "answered HTTP 422"),
        ("<h1>Sign in</h1><input type=password>", "", "sign in"),
        ("<input autocomplete=one-time-code>", "", "asks for a code"),
    ],
    ids=["page", "request", "invalid", "sign-in", "code"],
)
def test_a_job_with_no_check_fails_if_the_site_plainly_refuses_it(stage, answer, script, error):
    app(stage, "<form action=/save method=post><button id=go>Check in</button></form>", script)
    stage.site.pages["/save"] = answer
    assert error in run(stage, click("Check in"))["error"]


def test_a_frame_of_another_host_is_used_only_if_the_task_has_that_host(stage):
    stage.site.pages["/"] = f"<iframe src={stage.url('/inner', 'other.test')}></iframe>"
    stage.site.pages["/inner"] = "<form action=/thanks><button>Vote</button></form>"
    stage.site.pages["/thanks"] = "Thanks"
    assert "not found" in run(stage, click("Vote", timeoutSeconds=0.1))["error"]
    ended = run(stage, click("Vote"), expect("Thanks"), browserHosts=["other.test"])
    assert ended["status"] == "success"


def test_a_file_is_saved_by_whichever_way_the_page_offers_it(stage):
    app(
        stage,
        """<a href=/file?link target=_blank>Link</a><button id=blob>Blob</button>
        <form action=/file method=post><button name=year value=2026>Form</button></form>
        <button id=go>Script</button><a href=/>Home</a><a href=/sign-in>Expired</a>""",
        """go.onclick = () => setTimeout(() => (location.href = "/file?script"), 50);
        blob.onclick = () => {
          const href = URL.createObjectURL(new Blob(["a,b"], {type: "text/csv"}));
          Object.assign(document.createElement("a"), {href, download: "../list.csv"}).click();
          URL.revokeObjectURL(href);
        };""",
    )
    named = {"Content-Type": "application/pdf", "Content-Disposition": "attachment; filename=a.pdf"}
    stage.site.pages["/file"] = lambda it: Reply(PDF + it.path.encode() + it.body, 200, named)
    stage.site.pages["/sign-in"] = "<h1>Sign in</h1>"
    ways = ("Link", "Blob", "Form", "Script", "Expired")
    task = job(stage, *({"do": "download", "target": {"name": name}} for name in ways))
    ended = stage.host.run(task)
    assert "step 6 (download): it led to the page" in ended["error"]
    assert ended["files"] == [
        {"path": "a.pdf", "size": len(PDF + b"/file?link")},
        {"path": "_list.csv", "size": 3},
        {"path": "a (2).pdf", "size": len(PDF + b"/fileyear=2026")},
        {"path": "a (3).pdf", "size": len(PDF + b"/file?script")},
    ]


def test_a_download_follows_redirects_only_among_the_task_s_hosts(stage):
    app(stage, "<a href=/near>Near</a><a href=/far>Far</a>")
    stage.site.pages |= {
        "/near": Reply("", 302, {"Location": "/a.pdf"}),
        "/far": Reply("", 302, {"Location": stage.url("/b.pdf", "other.test")}),
        "/a.pdf": Reply(PDF, 200, {"Content-Type": "application/pdf"}),
    }
    ended = run(stage, *({"do": "download", "target": {"name": it}} for it in ("Near", "Far")))
    assert ended["files"] == [{"path": "a.pdf", "size": len(PDF)}]
    assert "other.test" in ended["error"]
    assert "/b.pdf" not in [each.path for each in stage.site.visits]


def test_steps_that_open_another_page_give_their_watch_a_first_read(stage):
    stage.site.pages |= {"/": "<p>$900", "/other": "<p>$20"}
    task = job(stage, watch={"selector": "p", "as": "number"})
    stage.host.run(task)
    steps = [{"do": "open", "url": stage.url("/other")}]
    stage.host.call("task.update", id=task["id"], changes={"steps": steps})
    assert "baseline" in stage.host.run(task)["error"]


def test_the_same_css_on_two_pages_picks_each_page_s_own_thing(stage):
    stage.site.pages["/"] = (
        "<h1>Basket</h1><form action=/pay><button id=go>Check out</button></form>"
    )
    stage.site.pages["/pay"] = (
        "<h1>Payment</h1><form action=/paid><button id=go>Pay</button></form>"
    )
    stage.site.pages["/paid"] = "Thank you"
    go = {"do": "click", "target": {"pick": "#go"}}
    task = job(stage, go, go, expect("Thank you"))
    first, second = stage.host.run(task), stage.host.run(task)
    assert (first["status"], second["status"]) == ("success", "success")
    assert (
        first["endtime"] - first["starttime"]
        >= sum(it["milliseconds"] for it in first["steps"]) - 5
    )


def test_a_script_s_steps_need_its_hosts_and_give_its_listener_what_they_read(stage):
    stage.site.pages["/stock"] = "<dl><dt>Left</dt><dd>7</dd></dl>"
    told = stage.ask(
        TASK,
        DOM,
        "@connect site.test",
        "@exclude *://site.test/stock",
        body="""
        const read = {do: "read", target: {name: "Left"}, name: "left", as: "number"};
        const at = (site, step) => make(site, {steps: [{do: "open", url: `${site}/stock`}, step]});
        const [own, other] = [await at(SITE, read), await at(OTHER, read)];
        await CAT.agent.task.addListener(own.id, (trigger) => ({heard: trigger.data}));
        return [
          (await CAT.agent.task.run(own.id)).data,
          (await CAT.agent.task.run(other.id)).reason.code,
          (await failure(at(SITE, {do: "fill", target: {name: "Left"}, secret: "bank"}))).code,
        ];""",
    )
    assert told == [{"heard": {"left": 7}}, "notInConnect", "forbidden"]
