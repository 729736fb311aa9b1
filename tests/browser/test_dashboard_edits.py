"""Edits in the dashboard keep what was typed, and say what follows from them."""

import re
from datetime import datetime

from playwright.sync_api import expect

from tests.support.host import until, userscript
from tests.support.model import refuse
from tests.support.site import Reply


def test_with_no_task_the_first_page_offers_each_kind_of_job(desk):
    desk.go("")
    names = ["Repeat a job", "Watch a page", "Ask a model", "Remind me", "Install a script"]
    expect(desk.page.locator(".offers strong")).to_have_text(names)


def test_until_is_in_the_task_s_zone_and_an_expression_outlasts_another_kind(desk):
    task = desk.host.create("Call", mode="notice", prompt="Call", crontab="5 4 * 1-11 2")
    desk.go(f"task/{task['id']}")
    desk.click("Edit")
    desk.choose("Repeat", "Only by hand")
    desk.choose("Repeat", "Cron expression")
    expect(desk.page.get_by_label("Cron expression", exact=True)).to_have_value("5 4 * 1-11 2")
    desk.fill("Reminder", "Pay the rent")
    desk.page.get_by_text("Time zone, end date and retries").click()
    desk.fill("Time zone", "New York")
    desk.fill("Until", "2099-03-31")
    desk.click("Save")
    expect(desk.page.get_by_role("heading", name="Pay the rent")).to_be_visible()
    [saved] = desk.host.call("task.list")
    end = datetime.fromisoformat("2099-03-31T23:59:59-04:00").timestamp() * 1000
    assert (saved["timezone"], saved["until"]) == ("America/New_York", end)
    desk.click("Edit")
    expect(desk.page.get_by_label("Until", exact=True)).to_have_value("2099-03-31")


def test_the_form_says_that_a_model_has_no_key_and_test_tries_the_model_shown(desk):
    url = "http://127.0.0.1:9"
    desk.host.call("model.add", id="keyless", name="x", baseUrl=url, keyEnv="NO_SUCH_KEY")
    desk.go("settings")
    desk.page.get_by_role("combobox", name="Default model").fill("keyless")
    desk.page.get_by_role("button", name="Test").first.click()
    expect(desk.dialog).to_contain_text("Test of keyless")
    desk.click("Close")
    desk.click("Set default")
    until(lambda: desk.host.call("model.list")["default"] == "keyless")
    desk.go("tasks")
    desk.click("New task")
    expect(desk.dialog.get_by_role("link", name="Add one in Settings")).to_be_visible()


def test_a_run_that_waits_says_why_and_for_how_long_it_has_run(desk):
    desk.model.script(refuse(429, "slow down", {"Retry-After": "90"}))
    task = desk.host.create(mode="internal", prompt="x")
    desk.go(f"task/{task['id']}")
    desk.click("Run now")
    said = re.compile(r"HTTP 429.*Next try in 90 s\. \d+ sec so far, of 10 min at most")
    expect(desk.run.locator(".progress")).to_have_text(said)
    desk.click("Cancel run")


def test_a_channel_shows_where_its_address_is_and_which_tasks_use_it(desk, site):
    desk.host.call("channel.add", name="hook", url=f"json://127.0.0.1:{site.port}/", inFile=True)
    desk.host.create("Digest", deliver=["hook"])
    desk.go("settings")
    desk.page.locator(".channel").get_by_role("button", name="Edit").click()
    expect(desk.dialog.get_by_label("Keep it in the settings file")).to_be_checked()
    desk.dialog.get_by_label("Keep it in the settings file").uncheck()
    desk.click("Save")
    expect(desk.dialog).to_contain_text("no system keyring")
    desk.click("Cancel")
    desk.click("Remove hook")
    expect(desk.dialog).to_contain_text("These tasks send to it: Digest")


def test_allowing_a_host_clears_the_error_and_starts_the_script_that_died_of_it(desk, site):
    body = f'await GM.xmlHttpRequest({{url: "{site.url("/hello", "site.test")}", timeout: 500}});'
    desk.host.install("Caller", "@background", "@grant GM_xmlhttpRequest", body=body)
    desk.go("scripts")
    card = desk.page.get_by_role("article", name="Caller")
    expect(card).to_contain_text("has no // @connect site.test")
    desk.click("Allow")
    until(lambda: any(visit.path == "/hello" for visit in site.visits))
    expect(card).not_to_contain_text("has no // @connect")


def test_a_library_that_does_not_compile_and_a_file_that_is_not_utf_8_are_named(
    desk, site, tmp_path
):
    script = {"Content-Type": "text/javascript"}
    site.pages |= {
        "/a.js": Reply("if (1) {\n", headers=script),
        "/b.js": Reply("1", headers=script),
    }
    requires = [f"@require {site.url(path)}" for path in ("/b.js", "/a.js", "/b.js?2")]
    desk.host.install("User", "@background", *requires)
    desk.go("scripts")
    expect(desk.page.get_by_role("article")).to_contain_text(f"in @require {site.url('/a.js')}")
    (file := tmp_path / "gbk.user.js").write_text(userscript("签到", "@background"), "gbk")
    desk.page.locator("input[accept*=javascript]").set_input_files(file)
    expect(desk.page.get_by_role("status")).to_contain_text("gbk.user.js is not UTF-8")
