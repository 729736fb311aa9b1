"""A model's run as steps, and a model that mends a step, in each browser."""

import contextlib
import json

import pytest

from tests.browser.test_dom_by_model import model_of, on
from tests.support.browsers import PlainChromium
from tests.support.host import Refused
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.model import call, say
from tests.support.stage import Stage

HOST = "www.site.test"
THANKS = "<title>Club</title><p role=status>You have checked in. Streak: 5</p>"


def club(*buttons, before=""):
    made = "".join(f"<button formaction=/{to}>{label}</button> " for label, to in buttons)
    return f"""<title>Club</title><nav><a href=/about>About</a></nav><h1>Club</h1>{before}
        <form method=post><label>Mood <input name=mood></label> {made}</form>"""


def posted(stage):
    found = [(it.path, it.body.decode()) for it in stage.site.visits if it.method == "POST"]
    stage.site.visits.clear()
    return found


def models_run(stage, model, prompt, *calls):
    model.script(call("browser_read", url=stage.url("/club", HOST)), *calls, say("Done."))
    options = {"modelId": "m", "browserHosts": [HOST], "browserActs": True, "prompt": prompt}
    task = stage.host.create(prompt, mode="internal", **options)
    return stage.host.run(task)


def test_a_run_becomes_steps_without_its_looking_about_and_they_follow_the_button(stage):
    about = "<title>About</title><h1>About</h1><a href=/club>Back</a>"
    stage.site.pages |= {"/club": club(("Check in", "in")), "/about": about, "/in": THANKS}
    with model_of(stage) as model:
        run = models_run(
            *(stage, model, "Check in with the mood {{fine}}"),
            *(on(label, "browser_click") for label in ("About", "Back")),
            on("Mood", "browser_fill", value="{{fine}}"),
            on("Check in", "browser_click"),
        )
        draft = stage.host.call("run.toSteps", id=run["id"])
    sent = posted(stage)
    assert [step["do"] for step in draft["steps"]] == ["open", "fill", "click", "expect"]
    assert (len(draft["omitted"]), draft.get("tookJudgement")) == (2, None)
    stage.site.pages["/club"] = club(("Leave", "out"), ("Check in", "in"), before="<div>New!</div>")

    again = stage.host.run(stage.host.create(mode="notice", steps=draft["steps"]))

    assert (again["status"], "usage" in again, posted(stage)) == ("success", False, sent)


def test_the_command_makes_the_steps_a_task_and_pauses_the_models(stage):
    stage.site.pages |= {"/club": club(("Check in", "in")), "/in": THANKS}
    with model_of(stage) as model:
        run = models_run(stage, model, "Check in", on("Check in", "browser_click"))

    shown = stage.home.catcron("task", "to-steps", run["taskId"], "--yes").stdout

    assert "You have checked in" in shown
    tasks = stage.host.call("task.list")
    assert {"steps" in task: task["enabled"] for task in tasks} == {True: True, False: False}


def test_an_assistants_watch_that_stops_is_not_opened_in_the_browser(stage):
    stage.host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    assistant = stage.home.host()
    assistant.call("assistant.begin", name="Helper")
    task = assistant.create(mode="notice", watch={"url": stage.site.url(), "selector": "#gone"})
    stage.site.visits.clear()
    assert stage.host.run(task)["status"] == "error"
    assert not any(visit.headers.get("sec-fetch-dest") == "document" for visit in stage.site.visits)


def test_judgement_is_told_and_a_run_that_shows_nothing_makes_no_steps(stage):
    stage.site.pages |= {"/club": club(("Check in", "in")), "/in": THANKS}
    with model_of(stage) as model:
        typing = on("Mood", "browser_fill", value="glad")
        chose = models_run(stage, model, "Check in", typing, on("Check in", "browser_click"))
        silent = models_run(stage, model, "Type", typing, call("no_action_needed"))
        idle = models_run(stage, model, "Look", call("no_action_needed"))
    assert stage.host.call("run.toSteps", id=chose["id"])["tookJudgement"]
    for run, cause in [(silent, "nothing new on the page"), (idle, "clicked or typed")]:
        with pytest.raises(Refused, match=cause):
            stage.host.call("run.toSteps", id=run["id"])


def test_a_renamed_button_is_chosen_by_the_model_and_kept_only_after_a_success(stage):
    stage.site.pages |= {"/club": club(("Check in", "in")), "/in": THANKS}
    first = {"do": "open", "url": stage.url("/club", HOST)}
    click = {"do": "click", "timeoutSeconds": 0.2}
    check = {"do": "expect", "text": "You have checked in", "timeoutSeconds": 0.2}
    with model_of(stage) as model:
        run = models_run(stage, model, "Check in", on("Check in", "browser_click"))
        click["target"] = stage.host.call("run.toSteps", id=run["id"])["steps"][1]["target"]
        task = stage.host.create(mode="notice", steps=[first, click, check], mend=True, modelId="m")
        stage.site.pages["/club"] = club(("Sign out", "out"), ("Help", "help"), ("I am here", "in"))
        stage.site.pages["/help"] = "<p>Help"
        posted(stage)

        def outcome(*choices):
            model.forget()
            model.script(*(say(json.dumps({"same": it})) for it in choices))
            run = stage.host.run(task)
            assert len(model.requests) == len(choices)
            assert "Sign out" not in json.dumps(model.requests)
            return run, (run["status"], [path for path, _ in posted(stage)])

        assert outcome("none of these")[1] == outcome("Help", "I am here")[1] == ("error", [])
        assert outcome("Help", "Help")[1] == ("error", ["/help"])
        mended, result = outcome("I am here", "I am here")
        assert result == outcome()[1] == ("success", ["/in"])
    assert "chose “I am here”" in mended["notes"][0]
    assert mended["usage"]["outputTokens"] == 40


def test_what_a_model_sends_after_the_steps_is_not_tried_again(stage):
    stage.site.pages |= {"/club": club(("Buy", "buy")), "/buy": THANKS}
    with model_of(stage) as model:
        model.script(call("browser_read"), on("Buy", "browser_click"))
        model.script(call("report_failure", reason="no receipt"))
        options = {"modelId": "m", "browserHosts": [HOST], "browserActs": True, "prompt": "Buy"}
        steps = [{"do": "open", "url": stage.url("/club", HOST)}]
        task = stage.host.create(mode="internal", steps=steps, retry={"times": 2}, **options)
        stage.host.run(task)
    assert [(it["status"], it["acted"]) for it in stage.host.runs(task)] == [("error", True)]
    assert len(posted(stage)) == 1


def test_a_secret_is_hidden_in_a_run_that_need_not_type_it(home, site):
    secret, field = "Zq7-member-4711", {"name": "Member code"}
    site.pages["/"] = f"<title>Account</title><p id=a>Member {secret}, balance 5"
    with contextlib.closing(KeyringDaemon(home)), contextlib.closing(PlainChromium(home)) as it:
        stage = Stage(home, it, site)
        stage.host.call("secret.set", name="code", host=HOST, value=secret)
        url = stage.url("/", HOST)
        sign_in = {"do": "if", "target": field, "steps": [{"do": "fill", "target": field}]}
        sign_in["steps"][0]["secret"] = "code"
        options = {"steps": [{"do": "open", "url": url}, sign_in], "browserHosts": [HOST]}
        with model_of(stage) as model:
            model.script(call("browser_read", url=url), say("The balance is 5."))
            watch = {"url": url, "selector": "#a", "browser": True}
            task = stage.host.create(mode="internal", modelId="m", watch=watch, **options)
            assert stage.host.run(task)["status"] == "success"
        assert str(model.requests[-1]).count("Member [password]") == 3
        assert secret not in json.dumps(stage.host.call("data.export", all=True))
