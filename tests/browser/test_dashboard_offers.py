"""What the dashboard proposes, and the user then approves: drafts, steps and backups."""

from playwright.sync_api import expect

from tests.browser.test_dom_by_model import on
from tests.browser.test_steps_by_model import HOST, THANKS, club
from tests.stdio.agent.test_drafts import answer
from tests.support.backups import script_files, write_zip
from tests.support.host import until, userscript
from tests.support.model import call, say


def test_a_sentence_fills_the_form_in_and_saves_nothing(desk):
    desk.model.script(answer(repeat="weekly", day="sunday", time="18:05"))
    desk.go("")
    desk.page.locator(".offers strong").get_by_text("Remind me").click()
    field = desk.dialog.locator(".sentence input")
    field.fill("Remind me of tea every Sunday at 18:05")
    field.press("Enter")
    expect(desk.page.get_by_label("Reminder", exact=True)).to_have_value("tea")
    assert desk.host.call("task.list") == []
    desk.click("Create")
    assert until(lambda: desk.host.call("task.list"))[0]["crontab"] == "5 18 * * 0"


def test_an_assistants_task_is_approved_only_as_it_is_shown(desk):
    assistant = desk.home.host()
    assistant.call("assistant.begin", name="Helper")
    task = assistant.create("Mail", mode="internal", prompt="Read", browserHosts=["mail.test"])
    desk.go("tasks")
    desk.click("Review: Mail")
    expect(desk.dialog).to_contain_text("mail.test")
    assistant.call("task.update", id=task["id"], changes={"browserHosts": ["bank.test"]})
    desk.click("Approve")
    expect(desk.dialog).to_contain_text("changed since")
    desk.click("Cancel")
    desk.click("Review: Mail")
    expect(desk.dialog).to_contain_text("bank.test")
    desk.click("Approve")
    until(lambda: desk.host.call("task.get", id=task["id"])["enabled"])


def test_a_models_run_is_offered_as_steps_which_take_the_place_of_its_task(desk, site):
    site.pages |= {"/club": club(("Check in", "in")), "/in": THANKS}
    read = call("browser_read", url=site.url("/club", HOST))
    desk.model.script(read, on("Check in", "browser_click"), say("Done."))
    options = {"browserHosts": [HOST], "browserActs": True, "prompt": "Check in"}
    task = desk.host.create("Club", mode="internal", **options)
    assert desk.host.run(task)["status"] == "success"
    desk.go(f"task/{task['id']}")
    desk.click("Repeat this without the model")
    expect(desk.dialog).to_contain_text("pauses the one that asks the model")
    desk.click("Create")
    until(lambda: not desk.host.call("task.get", id=task["id"])["enabled"])
    [made] = [it for it in desk.host.call("task.list") if it["id"] != task["id"]]
    assert [step["do"] for step in made["steps"]] == ["open", "click", "expect"]


def test_a_backup_is_shown_before_it_is_imported(desk, tmp_path):
    source = userscript("Mover", "@background", "@grant GM_getValue")
    backup = write_zip(tmp_path / "backup.zip", script_files("Mover", source, {"city": "Oslo"}))
    desk.go("scripts")
    desk.page.locator("input[accept='.zip']").set_input_files(backup)
    expect(desk.dialog).to_contain_text("stored values: 1")
    assert desk.host.call("script.list") == []
    desk.click("Import")
    expect(desk.dialog.last).to_contain_text("Imported scripts: 1")
    expect(desk.page.get_by_role("article", name="Mover")).to_be_attached()
