"""The Skills page, a script's leave to use tools, and the task form's warning."""

import shutil

from playwright.sync_api import expect

from tests.support.host import ROOT, until

SKILL = ROOT / "docs/examples/parcel-skill"


def test_a_skill_is_confirmed_configured_lent_to_a_script_and_removed(desk):
    desk.host.install("planner", "@background", "@grant CAT.agent.task")
    desk.go("skills")
    card = desk.page.get_by_role("article", name="parcels")

    desk.page.locator("input[webkitdirectory]").set_input_files(SKILL)
    expect(desk.dialog).to_contain_text("shop.example.com")
    assert len(desk.host.call("skill.list")) == 1
    desk.click("Install")
    expect(card).to_contain_text("need these settings: apiKey")
    desk.click("Settings")
    desk.fill("The shop's API key", "s3cret-key")
    desk.click("Save")
    expect(card).not_to_contain_text("need these settings")
    expect(desk.dialog).to_have_count(0)
    desk.click("Settings")
    expect(desk.dialog.get_by_label("The shop's API key", exact=True)).to_have_value("")
    desk.click("Cancel")

    desk.go("scripts")
    desk.click("Choose tools")
    desk.click("parcels", role="checkbox")
    desk.click("Save")
    until(lambda: desk.host.call("script.list")[0]["allowed"] == {"skills": ["parcels"]})

    desk.go("skills")
    desk.click("Remove")
    expect(desk.dialog).to_be_visible()
    desk.click("Remove")
    expect(card).to_have_count(0)


def test_a_script_that_only_converses_is_offered_skills_but_no_mcp_servers(desk):
    desk.host.install("talker", "@background", "@grant CAT.agent.conversation")
    desk.go("scripts")
    desk.click("Choose tools")
    expect(desk.dialog.locator("legend")).to_have_text(["Skills"])


def test_the_form_warns_once_a_task_can_both_read_and_send(desk):
    desk.host.call("settings.set", changes={"mcp": {"notes": {"url": "http://127.0.0.1:9/"}}})
    task = desk.host.create("digest", mode="internal", prompt="Sum up.")
    desk.go(f"task/{task['id']}")
    desk.click("Edit")
    warning = desk.dialog.get_by_text("could tell it to")
    desk.dialog.locator("[data-key=model] > summary").click()
    desk.fill("Sites to read with your logins", "mail.test")
    expect(desk.dialog.get_by_role("checkbox", name="notes")).to_be_visible()
    expect(warning).to_have_count(0)

    desk.click("notes", role="checkbox")

    expect(warning).to_contain_text("pages with your logins")
    expect(warning).to_be_in_viewport()
    desk.click("Save")
    saved = until(lambda: "mcp" in (now := desk.host.call("task.get", id=task["id"])) and now)
    assert (saved["mcp"], saved["browserHosts"]) == (["notes"], ["mail.test"])
    assert "browserActs" not in saved


def test_a_skill_s_update_that_asks_for_more_says_so_first(desk, tmp_path):
    folder = shutil.copytree(SKILL, tmp_path / SKILL.name)
    desk.go("skills")
    chooser = desk.page.locator("input[webkitdirectory]")
    chooser.set_input_files(folder)
    desk.click("Install")
    expect(desk.page.get_by_role("article", name="parcels")).to_be_visible()
    (script,) = folder.glob("scripts/*.js")
    script.write_text(script.read_text().replace("shop.example.com", "bank.example"))
    chooser.set_input_files(folder)
    expect(desk.dialog.locator(".dialog-body > *").first).to_contain_text("It asks for more")
    desk.host.call("skill.remove", name="parcels")
