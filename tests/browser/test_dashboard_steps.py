"""A job's form and its task's page."""

import json
import re

from playwright.sync_api import expect

from tests.support.host import until
from tests.support.model import say

LOANS = """<h1>Loans</h1><form action=/renew><label>Note <input name=note></label>
  <label><input type=checkbox name=mail> Mail me</label><button>{}</button></form>"""


def add_job(desk, site, button="Renew"):
    site.pages |= {"/": LOANS.format(button), "/renew": "<p>Renewed</p><button>Back</button>"}
    steps = [
        {"do": "open", "url": site.url("/", "site.test")},
        {"do": "click", "target": {"name": "Renew"}, "timeoutSeconds": 2},
        {"do": "fill", "target": {"name": "Note"}, "value": "<b>old</b>"},
        {"do": "fill", "target": {"name": "Mail me"}, "value": True},
    ]
    task = desk.host.call("task.create", name="Job", crontab="@manual", mode="notice", steps=steps)
    desk.go(f"task/{task['id']}")
    return task


def renewals(site):
    return [visit.path for visit in site.visits if visit.path.startswith("/renew")]


def test_steps_are_edited_as_sentences_tried_in_sight_and_saved(desk, site):
    task = add_job(desk, site)
    expect(desk.page.locator(".facts .step").nth(2)).to_have_text("Set Note to <b>old</b>")
    desk.click("Edit")
    rows = desk.dialog.locator(".step")
    rows.nth(3).get_by_role("button", name="Delete this step").click()
    rows.nth(2).get_by_role("button", name="Move up").click()
    rows.nth(1).get_by_label("optional").check()
    desk.fill("Value", "{{nothing}}")
    desk.click("Save")
    expect(desk.dialog.get_by_label("Value", exact=True)).to_be_focused()
    expect(desk.dialog).to_contain_text("“nothing” is not input, today or the name of")
    desk.fill("Value", "new")
    desk.fill("Words on the page", "Renewed")
    desk.click("Add this check")
    expect(desk.dialog.get_by_text("Nothing checks")).to_be_hidden()

    desk.click("Try it")
    expect(desk.dialog).to_contain_text("Every step was done.")
    assert (renewals(site), desk.host.runs(task)) == (["/renew?note=new"], [])
    desk.click("Save")
    expect(desk.dialog).to_have_count(0)
    assert desk.host.call("task.get", id=task["id"])["steps"][1:] == [
        {
            "do": "fill",
            "target": {"name": "Note"},
            "value": "new",
            "optional": True,
            "timeoutSeconds": 5,
        },
        task["steps"][1],
        {"do": "expect", "text": "Renewed"},
    ]


def test_a_job_is_recorded_again_from_a_step_on(desk, site):
    task = add_job(desk, site)
    desk.click("Edit")
    with desk.browser.context.expect_page() as opened:
        desk.dialog.locator(".step").nth(2).get_by_role("button", name="record the rest").click()
    done = opened.value.get_by_role("button", name="Done")
    done.wait_for()
    opened.value.get_by_role("button", name="Back").click()
    done.click()
    expect(desk.dialog.locator(".step").nth(2)).to_contain_text("Click Back")
    desk.click("Save")
    expect(desk.dialog).to_have_count(0)
    steps = desk.host.call("task.get", id=task["id"])["steps"]
    assert [step["do"] for step in steps] == ["open", "click", "click"]


def test_one_click_mends_the_step_at_which_a_job_stopped(desk, site):
    task = add_job(desk, site, button="Renew the loan")
    desk.host.call("task.update", id=task["id"], changes={"steps": task["steps"][:2]})
    desk.click("Run now")
    stopped = desk.page.get_by_role("region", name="The job stopped at step 2")
    expect(stopped).to_contain_text("Click Renew")
    expect(stopped.get_by_role("img")).to_be_visible()
    expect(desk.run.locator("li.error")).to_contain_text("was not found for certain")
    stopped.get_by_role("listitem").filter(has_text="Renew the loan").first.get_by_role(
        "button"
    ).click()
    expect(stopped).to_have_count(0)
    assert renewals(site) == []
    assert desk.host.run(task)["status"] == "success"
    assert renewals(site) == ["/renew?note="]


def test_a_new_job_begins_with_an_address_and_its_recording_waits_until_it_is_saved(desk, site):
    site.pages["/"] = "<title>Club</title><button onclick=\"after('Checked in')\">Check in</button>"
    site.pages["/"] = site.pages["/"].replace("after(", "this.after(")
    desk.go("tasks")
    desk.click("Repeat a job")
    desk.fill("The page where the job begins", site.url("/", "site.test"))
    with desk.browser.context.expect_page() as opened:
        desk.click("Start recording")
    done = opened.value.get_by_role("button", name="Done")
    done.wait_for()
    opened.value.get_by_role("button", name="Check in").click()
    with desk.browser.context.expect_page() as opened:
        done.click()
    form = desk._replace(page=opened.value)
    form.click("Cancel")
    form.click("Edit")
    expect(form.dialog.get_by_label("Words on the page")).to_have_value("Checked in")
    form.click("Add this check")
    form.click("Create")
    (task,) = until(lambda: desk.host.call("task.list"))
    assert (task["name"], task["steps"][-1]) == ("Club", {"do": "expect", "text": "Checked in"})
    assert desk.host.runs(task) == []
    until(
        lambda: "draft" not in json.dumps(desk.browser.in_extension("chrome.storage.session.get()"))
    )


def test_a_model_gets_what_was_read_and_the_page_that_the_steps_left(desk, site):
    task = add_job(desk, site)
    steps = [*task["steps"][:2], {"do": "read", "target": {"selector": "p"}, "name": "answer"}]
    changes = {"mode": "internal", "prompt": "Sum it up.", "steps": steps}
    desk.host.call("task.update", id=task["id"], changes=changes)
    desk.model.script(say("It is renewed."))
    run = desk.host.run(task)
    assert (run["result"], run["data"]) == ("It is renewed.", {"answer": "Renewed"})
    asked = json.dumps(desk.model.requests[0]["messages"])
    assert re.search("<untrusted.*answer: Renewed.*Back.*</untrusted>", asked)
    assert desk.host.call("task.exposure", options=changes)["reads"] == ["pages"]
