"""The dashboard and the popup, clicked through in one Chromium that all these tests share."""

import contextlib
import re
import threading

import pytest
from playwright.sync_api import expect

from tests.support.host import until, userscript
from tests.support.model import call, say, search, think
from tests.support.site import Reply

TASK = "@grant CAT.agent.task"
ON_SITE = "@match *://site.test/*"


def test_a_pasted_script_is_confirmed_then_makes_a_task_that_runs_in_its_page(desk, site):
    body = """
      const task = await CAT.agent.task.create({name: "Tick", crontab: "0 0 1 1 *", mode: "event"});
      await CAT.agent.task.addListener(task.id, () => { document.title = "ticked"; });
    """
    desk.go("scripts")
    desk.click("Paste")
    desk.fill("The script's text", userscript("Ticker", ON_SITE, TASK, body=body))
    desk.click("Review")
    expect(desk.dialog).to_contain_text("spends your tokens")
    expect(desk.dialog).to_contain_text("*://site.test/*")
    assert desk.host.call("script.list") == []

    desk.click("Install")
    expect(desk.page.get_by_role("article", name="Ticker")).to_be_visible()
    desk.browser.await_script(desk.host.call("script.list")[0])
    desk.click("Tasks", "link")
    with contextlib.closing(desk.browser.open(site.url(host="site.test"))) as tab:
        expect(desk.row("Tick")).to_contain_text("Ticker")
        desk.click("Run now: Tick")
        expect(tab).to_have_title("ticked")
        expect(desk.row("Tick").get_by_role("img", name="Success 1")).to_be_visible()


def test_an_update_from_a_url_marks_what_it_adds_and_can_be_declined(desk, site):
    def publish(*header):
        source = userscript("Remote", ON_SITE, *header)
        site.pages["/a.user.js"] = Reply(source, headers={"Content-Type": "text/javascript"})

    publish("@version 1")
    desk.go("scripts")
    desk.click("From a URL")
    desk.fill("The script's URL", site.url("/a.user.js"))
    desk.click("Review")
    expect(desk.dialog).to_contain_text("Install “Remote”?")
    desk.click("Install")
    expect(desk.dialog).to_have_count(0)

    publish("@version 2", "@grant CAT.agent.dom")
    desk.click("Update from its URL")
    added = desk.dialog.get_by_role("listitem").filter(has=desk.page.locator("mark"))
    expect(added).to_have_text([re.compile("with your logins")])
    desk.click("Cancel")
    assert [script["version"] for script in desk.host.call("script.list")] == ["1"]


def test_a_script_from_a_file_shows_its_troubles_and_is_disabled_and_removed(desk, tmp_path):
    file = tmp_path / "a.user.js"
    file.write_text("no header")
    desk.go("scripts")
    desk.page.locator("input[accept*=javascript]").set_input_files(file)
    expect(desk.page.get_by_role("status")).to_contain_text("there is no header")

    file.write_text(userscript("Local", "@background", "@grant GM_addStyle", body="throw 'boom'"))
    desk.page.locator("input[accept*=javascript]").set_input_files(file)
    desk.click("Install")
    card = desk.page.get_by_role("article", name="Local")
    expect(card).to_contain_text("@grant GM_addStyle is ignored")
    expect(card).to_contain_text("boom")

    desk.click("Enabled: Local", "switch")
    until(lambda: not desk.host.call("script.list")[0]["enabled"])
    desk.click("Remove")
    desk.click("Remove")
    expect(desk.page.get_by_text("No scripts yet")).to_be_visible()


def test_a_task_is_created_and_run_and_its_answer_transcript_cost_and_file_are_read(desk):
    desk.model.script(
        think("Where to look?") + search("cat news"),
        call("opfs_write", path="notes/a.md", content="猫のメモ"),
        say("Found **two** items.\n\n| n |\n|--:|\n| 2 |"),
    )
    desk.go("tasks")
    desk.click("New task")
    desk.fill("Name", "Digest")
    desk.fill("Prompt", "Summarise the news.")
    desk.choose("Repeat", "Only by hand")
    desk.click("Create")
    expect(desk.dialog).to_have_count(0)
    desk.click("Run now")

    expect(desk.run.locator(".answer strong")).to_have_text("two")
    expect(desk.run.get_by_role("cell")).to_have_attribute("align", "right")
    assert "Summarise the news." in str(desk.model.requests[-1]["messages"][0])
    spent = desk.host.call("task.table")["rows"][0]["tokensToday"]
    expect(desk.page.get_by_role("region", name="Cost by day")).to_contain_text(f"{spent:,} tokens")

    desk.page.reload()
    desk.run.get_by_text("Transcript · tool calls: 2").click()
    expect(desk.run.get_by_text("Where to look?")).to_be_visible()
    desk.run.get_by_text("web_search", exact=True).click()
    expect(desk.run.get_by_role("link", name="cat news")).to_be_visible()

    desk.click("notes")
    with desk.page.expect_download() as download:
        desk.run.get_by_role("button", name="Download a.md").click()
    assert download.value.path().read_text() == "猫のメモ"
    desk.click("a.md")
    expect(desk.dialog).to_contain_text("猫のメモ")
    desk.click("Close")
    desk.click("Remove a.md")
    desk.click("Remove")
    [task] = desk.host.call("task.list")
    until(lambda: desk.host.call("opfs.list", taskId=task["id"], path="notes") == [])


def test_names_prompts_and_model_output_stay_text_and_load_nothing(desk, site):
    image = site.url("/pixel.png")
    markup = f'<img src="{image}" onerror="window.ran=1"><script>window.ran=1</script>'
    links = f"![picture]({image}) [js](javascript:window.ran=1) [ours](#/settings)"
    desk.model.script(
        call("opfs_write", path="<b>.html", content=markup), say(f"{markup}\n\n{links}")
    )
    script = desk.host.install(markup, ON_SITE, TASK, f"@description {markup}")
    script.call("script.report", message=markup)
    task = script.create(markup, mode="internal", prompt=markup)
    desk.host.run(task)

    def check():
        expect(desk.page.locator("main")).to_contain_text(markup)
        assert desk.page.locator("main, dialog").locator("img, script, b").count() == 0
        assert desk.page.evaluate("window.ran") is None

    desk.go(f"task/{task['id']}")
    expect(desk.run.locator(".answer")).to_contain_text(markup)
    expect(desk.run.locator(".answer a")).to_have_text([image, "picture"])
    desk.run.get_by_role("button", name="<b>.html", exact=True).click()
    expect(desk.dialog).to_contain_text(markup)
    check()
    for path in ("dashboard.html#/tasks", "dashboard.html#/scripts", "popup.html"):
        desk.page.goto("about:blank")
        desk.page.goto(desk.browser.extension_url(f"ui/{path}"))
        check()
    assert site.visits == []


def test_the_form_previews_five_runs_and_shows_what_the_engine_refuses(desk):
    desk.go("tasks")
    desk.click("New task")
    preview = desk.dialog.get_by_role("status", name="The next five runs")
    desk.choose("Repeat", "Cron expression")
    desk.fill("Cron expression", "15 6 * * mon")
    desk.dialog.get_by_text("Time zone, end date").click()
    desk.fill("Time zone", "Asia/Tokyo")
    expect(preview.get_by_role("listitem")).to_have_text([re.compile(r"Mon.*06:15 GMT\+9")] * 5)
    expect(preview).to_contain_text("only on Monday")

    desk.fill("Cron expression", "61 * * * *")
    expect(preview).to_contain_text("61")
    expect(preview.get_by_role("listitem")).to_have_count(0)
    desk.fill("Name", "Too often")
    desk.fill("Cron expression", "* * * * * *")
    expect(preview).to_contain_text("once a minute")
    desk.click("Create")
    expect(desk.dialog.get_by_role("alert")).to_contain_text(
        re.compile("^Schedule: .*once a minute")
    )
    expect(desk.page.get_by_role("textbox", name="Name")).to_have_value("Too often")
    assert desk.host.call("task.list") == []


def test_an_edit_changes_only_what_was_touched(desk):
    task = desk.host.create("Before", mode="internal", prompt="old", dailyTokenLimit=5)
    desk.go(f"task/{task['id']}")
    desk.click("Edit")
    desk.host.call("task.update", id=task["id"], changes={"prompt": "changed elsewhere"})
    desk.fill("Name", "After")
    desk.dialog.get_by_text("Model and tools").click()
    desk.fill("Tokens a day", "")
    desk.click("web-search", "checkbox")
    desk.click("Save")
    expect(desk.page.get_by_role("heading", level=1)).to_have_text("After")
    edited = desk.host.call("task.get", id=task["id"])
    assert (edited["prompt"], edited["skills"]) == ("changed elsewhere", ["web-search"])
    assert "dailyTokenLimit" not in edited


def test_the_address_of_a_run_opens_that_run_with_its_reason(desk):
    task = desk.host.create()
    desk.host.call("task.addListener", id=task["id"])
    for reason in ("the first reason", "the second reason"):
        desk.host.call("task.runNow", id=task["id"])
        desk.host.fail(desk.host.expect("task.trigger"), reason)
        until(lambda: desk.host.runs(task)[0]["status"] == "error")
    desk.go(f"task/{task['id']}/run/{desk.host.runs(task)[1]['id']}")
    expect(desk.run).to_contain_text("the first reason")
    desk.page.get_by_role("link", name="the second reason").click()
    expect(desk.run).to_contain_text("the second reason")

    desk.go(f"task/{task['id']}/run/forgotten")
    expect(desk.run).to_contain_text("no longer kept")
    desk.host.call("task.remove", id=task["id"])
    expect(desk.page.get_by_text("There is no such task")).to_be_visible()


def test_the_table_pages_searches_and_filters_and_back_returns_to_the_same_rows(desk):
    for number in range(52):
        desk.host.create(f"job {number}", enabled=number != 7)
    desk.host.install("Shop", "@name:ja お店", ON_SITE, TASK).create("basket")
    names = desk.page.locator("tbody").get_by_role("link")
    desk.go("tasks")
    expect(names).to_have_count(50)
    desk.click("Next page")
    expect(names).to_have_text(["job 50", "job 51", "basket"])
    desk.fill("Search tasks and scripts", "お店")
    expect(names).to_have_text(["basket"])

    desk.fill("Search tasks and scripts", "JOB")
    desk.page.get_by_label("Show").select_option("Paused")
    expect(names).to_have_text(["job 7"])
    names.click()
    expect(desk.page.get_by_role("heading", level=1)).to_have_text("job 7")
    desk.page.go_back()
    expect(names).to_have_text(["job 7"])


def test_a_task_is_made_found_run_cancelled_and_paused_by_keyboard_alone(desk):
    keyboard, focused = desk.page.keyboard, desk.page.locator(":focus")

    def tab_to(name):
        for _ in range(30):
            keyboard.press("Tab")
            if focused.and_(desk.page.get_by_label(name).or_(desk.page.get_by_text(name))).count():
                return
        pytest.fail(f"Tab never reaches {name}")

    desk.host.create("Unheard")
    desk.go("tasks")
    expect(desk.row("Unheard")).to_be_visible()
    tab_to("New task")
    keyboard.press("Enter")
    keyboard.press("Escape")
    expect(focused).to_have_text("New task")
    keyboard.press("Enter")
    keyboard.type("a/b")
    tab_to("Create")
    keyboard.press("Enter")
    expect(desk.page.get_by_role("heading", level=1)).to_have_text("a/b")

    desk.page.go_back()
    expect(desk.row("a/b")).to_be_visible()
    keyboard.type("/unh")
    expect(desk.row("a/b")).to_have_count(0)
    tab_to("Run now: Unheard")
    keyboard.press("Enter")
    expect(focused).to_have_accessible_name("Cancel run: Unheard")
    keyboard.press("Enter")
    expect(focused).to_have_accessible_name("Run now: Unheard")
    for key in ("Shift+Tab", "Shift+Tab", "Space"):
        keyboard.press(key)
    expect(desk.row("Unheard")).to_contain_text("Paused")


def test_live_updates_keep_what_is_open_focused_and_typed(desk):
    desk.host.install("First", ON_SITE, TASK)
    desk.go("scripts")
    desk.page.get_by_text("What it may do").click()
    desk.host.install("Second", ON_SITE)
    expect(desk.page.get_by_role("article")).to_have_count(2)
    expect(desk.page.get_by_text("spends your tokens")).to_be_visible()
    expect(desk.page.get_by_role("article", name="First").locator("summary")).to_be_focused()

    desk.go("settings")
    limit = desk.page.get_by_label("Tokens a day, all tasks together")
    limit.fill("123456")
    desk.host.call("settings.set", changes={"max_parallel_runs": 7})
    desk.host.create()
    expect(desk.page.get_by_label("Model runs at once")).to_have_value("7")
    expect(limit).to_be_focused()
    limit.press("Enter")
    until(lambda: desk.host.call("usage.list")["dailyTokenLimit"] == 123456)


def test_a_model_is_added_made_the_default_and_removed(desk):
    desk.go("settings")
    desk.click("Add a model")
    desk.fill("Id", "local")
    desk.fill("Model name on the server", "small-one")
    desk.fill("Server address", f"{desk.model.url}/other")
    desk.click("Save")
    expect(desk.dialog).to_have_count(0)
    desk.page.get_by_role("combobox", name="Default model").fill("local")
    desk.click("Set default")
    expect(desk.page.get_by_role("region", name="Default model")).to_contain_text("small-one at")
    desk.click("Remove local")
    desk.click("Remove")
    until(lambda: desk.host.call("model.list")["models"] == [])


def test_the_popup_lists_failures_waits_and_next_runs_and_opens_a_task(desk):
    failing, waiting = desk.host.create("Broken"), desk.host.create("Patient", enabled=False)
    desk.host.call("task.addListener", id=failing["id"])
    for task in (failing, waiting):
        desk.host.call("task.runNow", id=task["id"])
    desk.host.fail(desk.host.expect("task.trigger"), "it threw")
    desk.page.goto(desk.browser.extension_url("ui/popup.html"))

    def group(name):
        return desk.page.get_by_role("region", name=name).get_by_role("listitem")

    expect(group("Failing")).to_have_text([re.compile("Broken.*it threw")])
    expect(group("Waiting for a page")).to_have_text(["Patient"])
    expect(group("Next runs")).to_have_text([re.compile("Broken")])
    with desk.browser.context.expect_page() as opened:
        group("Waiting for a page").get_by_role("link").click()
    expect(opened.value.get_by_role("heading", level=1)).to_have_text("Patient")
    opened.value.close()


def test_the_table_stays_live_after_the_browser_stops_the_background(desk):
    desk.go("tasks")
    expect(desk.page.get_by_text("No tasks yet")).to_be_visible()
    desk.browser.kill_background()
    desk.host.create("Afterwards")
    expect(desk.row("Afterwards")).to_be_visible()


def test_a_double_click_on_run_now_makes_one_run_and_leaves_it_alone(desk):
    task = desk.host.create("Twice")
    desk.go("tasks")
    mouse, control = desk.page.mouse, desk.row("Twice").locator(".run button")
    control.click()
    expect(control).to_have_accessible_name("Cancel run: Twice")
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    desk.click("Enabled: Twice", "switch")
    until(lambda: not desk.host.call("task.get", id=task["id"])["enabled"])
    assert [run["status"] for run in desk.host.runs(task)] == ["waiting"]


def test_back_returns_to_the_same_scroll_and_link_and_the_pager_is_in_view(desk):
    for number in range(51):
        desk.host.create(f"job {number}")
    desk.go("tasks")
    link = desk.page.get_by_role("link", name="job 45")
    link.scroll_into_view_if_needed()
    expect(desk.page.get_by_role("button", name="Next page")).to_be_in_viewport()
    top = desk.page.evaluate("scrollY")
    link.click()
    expect(desk.page.get_by_role("heading", level=1)).to_have_text("job 45")
    desk.page.go_back()
    expect(link).to_be_focused()
    assert desk.page.evaluate("scrollY") == top > 0
    desk.click("Next page")
    expect(desk.row("job 50")).to_be_visible()
    expect(desk.page.locator(":focus")).to_have_accessible_name("Next page")


def test_the_focus_stays_among_the_files_as_folders_are_entered_and_files_removed(desk):
    task_id = desk.host.create()["id"]
    for path in ("box/a", "box/b"):
        desk.host.call("opfs.write", taskId=task_id, path=path, content="x")
    focused = desk.page.locator(".files :focus")
    desk.go(f"task/{task_id}")
    desk.click("box")
    expect(focused).to_have_attribute("title", "Up one folder")
    desk.click("Remove a")
    desk.click("Remove")
    expect(focused).to_have_accessible_name("Remove b")
    desk.host.call("opfs.delete", taskId=task_id, path="box")


def test_a_pending_try_data_a_zone_and_a_dismissed_failure_are_shown(desk):
    retry = {"times": 1, "delaySeconds": 3600}
    task = desk.host.create("Flaky", crontab="@manual", timezone="Asia/Tokyo", retry=retry)
    desk.host.call("task.addListener", id=task["id"])
    desk.go(f"task/{task['id']}")
    desk.click("Run now")
    desk.host.fail(desk.host.expect("task.trigger"), "it threw")
    expect(desk.run).to_contain_text(re.compile(r"Try 2.*The next is due .* GMT\+9"))
    desk.click("Dismiss: Flaky")
    until(lambda: desk.host.call("task.summary")["failing"]["total"] == 0)

    desk.host.call("task.runNow", id=task["id"])
    desk.host.reply(desk.host.expect("task.trigger"), {"price": 7})
    expect(desk.run.get_by_label("Data")).to_contain_text('"price": 7')
    expect(desk.page.locator(".facts")).to_contain_text("By hand")


def test_a_spent_limit_has_a_line_in_the_table_and_the_popup(desk):
    desk.model.script(say("Costly."))
    desk.host.run(desk.host.create("Thrifty", mode="internal", dailyTokenLimit=1))
    for limit, words in [
        (None, "Daily limit spent"),
        (1, "all tasks together"),
    ]:
        desk.host.call("settings.set", changes={"daily_token_limit": limit})
        for path in ("dashboard.html#/tasks", "popup.html"):
            desk.page.goto(desk.browser.extension_url(f"ui/{path}"))
            expect(desk.page.locator("main")).to_contain_text(words)
    desk.host.call("settings.set", changes={"daily_token_limit": None})


def test_a_question_that_is_being_typed_outlasts_a_newer_run_and_a_look_at_it(desk):
    task = desk.host.create(mode="internal")
    desk.model.script(say("First."), say("Second."))
    desk.host.run(task)
    desk.go(f"task/{task['id']}")
    desk.fill("Ask about this run", "Why so")
    desk.host.run(task)
    runs, box = desk.page.locator(".run-list a"), desk.page.get_by_label("Ask about this run")
    expect(runs).to_contain_text(["Success", "Success"])
    expect(runs.last).to_have_attribute("aria-current", "true")
    expect(box).to_be_focused()
    runs.first.click()
    expect(desk.run).to_contain_text("Second.")
    expect(box).to_have_value("")
    runs.last.click()
    expect(box).to_have_value("Why so")


def test_the_engine_s_advice_is_in_the_form_s_own_words(desk, site):
    desk.host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    task = desk.host.create(mode="notice", watch={"url": site.url(), "selector": ".none"})
    assert desk.host.run(task)["error"].endswith("set `browser`")
    desk.go(f"task/{task['id']}")
    expect(desk.run).to_contain_text("set “How to read it” to the browser")
    desk.click("Edit")
    desk.click("Ask a model", "radio")
    desk.page.get_by_text("Model and tools").click()
    desk.fill("Model", "nobody")
    desk.click("Save")
    expect(desk.dialog.get_by_role("alert")).to_contain_text("neither a model under Settings")
    expect(desk.dialog).not_to_contain_text("`")


def test_a_slow_list_of_models_does_not_fill_in_the_form_for_another_server(desk, site):
    has_moved_on = threading.Event()
    listing = Reply('{"data": [{"id": "slow-one"}]}', headers={"Content-Type": "application/json"})
    site.pages["/v1/models"] = lambda _: has_moved_on.wait(60) and listing
    desk.go("settings")
    desk.click("Add a model")
    desk.fill("Server address", site.url())
    desk.click("List the server's models")
    until(lambda: site.visits)
    desk.fill("Server address", "127.0.0.1:9")
    has_moved_on.set()
    expect(desk.dialog.locator("[aria-busy=true]")).to_have_count(0)
    expect(desk.dialog.get_by_role("alert")).to_be_empty()
    expect(desk.page.get_by_label("Model name on the server")).to_have_value("")
    expect(desk.page.get_by_label("Server address")).to_be_focused()
