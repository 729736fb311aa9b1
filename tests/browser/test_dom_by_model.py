"""A model that reads, clicks and fills, in each browser and through each model API."""

import contextlib
import re

import pytest

from tests.support.host import until
from tests.support.model import ScriptedModel, call, say
from tests.support.model_chat import ScriptedChat
from tests.support.site import Reply
from tests.support.stage import DOM, TASK

FORM = """<title>Seats</title><form method=post action=/book>
    <label>Name <input name=name></label>
    <select name=row aria-label=Row><option>A<option value=b>B</select>
    <label><input type=checkbox name=aisle> Aisle</label>
    <input type=hidden name=token value=unseen><button hidden>Trap</button>
    <button>Book</button></form>"""
WORK_TABS = "chrome.tabs.query({url: '*://www.site.test/*'})"


@contextlib.contextmanager
def model_of(stage, api="anthropic"):
    with contextlib.closing({"anthropic": ScriptedModel, "openai": ScriptedChat}[api]()) as model:
        stage.host.call("model.add", id="m", name="claude-test", baseUrl=model.url, api=api)
        yield model
    assert model.complaints == []


def on(label, tool, **arguments):
    """A reply that calls the tool on the control which was last shown with this label."""

    def reply(request):
        reference = re.findall(rf"\{{(e\d+) \w+ “{label}”", str(request["messages"]))[-1]
        return call(tool, ref=reference, **arguments)

    return reply


def run_with(stage, model, page, *steps):
    """Runs a task of the user's. Gives the text of each tool result, marked if it is an error."""
    stage.site.pages["/start"] = page
    model.script(call("browser_read", url=stage.url("/start", "www.site.test")), *steps)
    model.script(call("no_action_needed"), say("ok"))
    task = stage.host.create(
        mode="internal", modelId="m", browserHosts=["www.site.test"], browserActs=True
    )
    run = stage.host.run(task)
    assert run["status"] == "success", run
    messages = stage.host.call("run.get", id=run["id"])["messages"]
    stage.host.call("task.remove", id=task["id"])
    until(lambda: not stage.browser.in_extension(WORK_TABS))
    return [
        ("ERROR " if part.get("isError") else "")
        + "".join(each.get("text", "") for each in part["parts"])
        for message in messages
        for part in message["parts"]
        if part["type"] == "toolResult"
    ][:-1]


@pytest.mark.parametrize("api", ["anthropic", "openai"])
def test_a_form_is_filled_and_sent_in_one_tab_with_the_users_login(stage, api):
    stage.site.pages["/login"] = Reply("in", headers={"Set-Cookie": "session=yes; Path=/"})
    stage.shut(stage.open("/login", "www.site.test"))
    stage.site.pages["/book"] = lambda visit: f"{visit.headers['cookie']} {visit.body.decode()}"
    with model_of(stage, api) as model:
        read, name, _, _, booked, stale = run_with(
            *(stage, model, FORM),
            on("Name", "browser_fill", value="Ann"),
            on("Row", "browser_fill", value="B"),
            on("Aisle", "browser_fill", value=True),
            on("Book", "browser_click"),
            on("Book", "browser_click"),
        )
    assert "{e2 select “Row” holds “A” of A / B}" in read
    assert not re.search("unseen|Trap", read)
    assert re.match(r"Filled .*text “Name”", name, re.DOTALL)
    assert re.match(r"Clicked .*button “Book”.*session=yes name=Ann&row=b&aisle=on", booked, re.S)
    assert re.match("ERROR .*e4 is not on the page", stale, re.DOTALL)
    assert [visit.path for visit in stage.site.visits].count("/book") == 1


def test_a_password_or_card_field_is_neither_filled_nor_read(stage):
    page = """<input aria-label=A id=a type=password value=hunter2>
        <input aria-label=B autocomplete="billing cc-number" value=4242>
        <input aria-label=C name=cardNumber><input aria-label=カード番号>
        <button onclick="a.type = 'text'">Show</button>
        <script>oninput = () => fetch("/typed")</script>"""
    fills = [on(label, "browser_fill", value="1") for label in ("A", "B", "C", "カード番号")]
    with model_of(stage) as model:
        results = run_with(stage, model, page, on("Show", "browser_click"), *fills)
    assert all(re.match("ERROR .*password or card", each, re.DOTALL) for each in results[2:])
    assert len(results) == 6
    assert not re.search("hunter2|4242", str(results))
    assert "/typed" not in [visit.path for visit in stage.site.visits]


def test_no_click_leads_off_the_tasks_hosts(stage):
    away = stage.url("/collect", "other.test")
    stage.site.pages["/next"] = f"<a href={away}>Plain</a>"
    page = f"""<a href={away} target=_blank>Away</a><div id=host></div><script>
        host.attachShadow({{mode: "open"}}).innerHTML = "<a href=/next target=_blank>Next</a>"
        </script>"""
    with model_of(stage) as model:
        _, new_tab, followed, plain = run_with(
            stage, model, page, *(on(label, "browser_click") for label in ("Away", "Next", "Plain"))
        )
    assert re.match("ERROR .*other.test", new_tab, re.DOTALL)
    assert "link “Plain”" in followed
    assert "other.test" in plain
    assert "/collect" not in [visit.path for visit in stage.site.visits]


def test_a_scripts_task_acts_on_its_connect_hosts_until_the_user_takes_that_back(stage):
    stage.site.pages["/start"] = "<button onclick=\"fetch('/pressed')\">Press</button>"
    body = 'await make("acts", {mode: "internal", modelId: "m", browserActs: true});'
    with model_of(stage) as model:
        script = stage.install("actor", "@background", TASK, DOM, "@connect site.test", body=body)

        def take_back(request):
            stage.host.call("script.disallow", id=script["id"], acts=True)
            return on("Press", "browser_click")(request)

        read = call("browser_read", url=stage.url("/start"))
        model.script(read, on("Press", "browser_click"), take_back, say("ok"), say("ok"))
        assert stage.host.run(stage.task("acts"))["status"] == "error"
        assert "script allow" in str(model.requests[-1])
        assert [visit.path for visit in stage.site.visits].count("/pressed") == 1
        refused = stage.host.run(stage.task("acts"))
    assert (refused["status"], len(model.requests)) == ("error", 5)
    assert "script allow" in refused["error"]


def test_a_run_is_tried_again_after_a_plain_link_but_never_after_a_press(stage):
    stage.site.pages["/next"] = "Next page"
    stage.site.pages["/start"] = """<a href=/next>Plain</a> <button>Pay</button>
        <a href=/next id=scripted>Scripted</a>
        <script>scripted.addEventListener("click", (event) => event.preventDefault())</script>"""

    def tries_after_clicking(label):
        start = call("browser_read", url=stage.url("/start", "www.site.test"))
        model.script(start, on(label, "browser_click"), call("report_failure", reason="no"))
        options = {"browserHosts": ["www.site.test"], "browserActs": True, "modelId": "m"}
        retry = {"times": 1, "delaySeconds": 3600}
        task = stage.host.create(mode="internal", retry=retry, **options)
        stage.host.call("task.run", id=task["id"])
        runs = stage.host.runs(task)
        stage.host.call("task.remove", id=task["id"])
        return [(run["status"], run.get("acted", False)) for run in reversed(runs)]

    with model_of(stage) as model:
        assert tries_after_clicking("Plain") == [("error", False), ("waiting", False)]
        assert tries_after_clicking("Pay") == [("error", True)]
        assert tries_after_clicking("Scripted") == [("error", True)]


@pytest.mark.parametrize("acts", [False, True])
def test_a_sign_in_page_or_an_error_page_is_a_failed_read(stage, acts):
    stage.site.pages["/wall"] = "<title>Log in</title><input name=user><input type=password>"
    stage.site.pages["/gone"] = Reply("<h1>Sorry</h1>", 404)
    wall, gone = (stage.url(path, "www.site.test") for path in ("/wall", "/gone"))
    with model_of(stage) as model:
        model.script(call("browser_read", url=wall) + call("browser_read", url=gone), say("None."))
        task = stage.host.create(
            mode="internal", modelId="m", browserHosts=["www.site.test"], browserActs=acts
        )
        run = stage.host.run(task)
        stage.host.call("task.remove", id=task["id"])
    assert "asks to sign in" in run["error"]
    assert "HTTP 404" in model.tool_results()[1]["content"]


def test_a_key_is_pressed_a_file_is_told_of_and_a_name_must_be_one_controls(stage):
    stage.site.pages["/bill.pdf"] = Reply("%PDF-1.4", headers={"Content-Type": "application/pdf"})
    page = """<input aria-label=Search onkeydown="if (event.key == 'Enter') found.append('Tea')">
        <p id=found></p><button>Pay</button><button>Pay</button><a href=/bill.pdf>Bill</a>"""
    with model_of(stage) as model:
        _, pressed, twins, file = run_with(
            *(stage, model, page),
            on("Search", "browser_press", key="enter"),
            call("browser_click", ref="Pay"),
            call("browser_click", ref="Bill"),
        )
    assert "Tea" in pressed
    assert re.match("ERROR .*e2: Pay\ne3: Pay", twins, re.DOTALL)
    assert re.search("leads to a file.*/bill.pdf", file, re.DOTALL)
