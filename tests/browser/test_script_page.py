"""The author's loop in the dashboard: a link, a script's page, its editor and its updates."""

import contextlib
import re

from playwright.sync_api import expect

from tests.support.host import YEARLY, until, userscript
from tests.support.site import Reply
from tests.support.stage import ON_SITE, OPFS, TASK

OFFERS = """chrome.runtime.getContexts({contextTypes: ["TAB"]}).then((pages) =>
  pages.map((page) => decodeURIComponent(page.documentUrl)).filter((url) => /install/.test(url)))"""


def publish(site, path, source):
    site.pages[path] = Reply(source, headers={"Content-Type": "text/javascript"})
    return site.url(path)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_a_link_offers_only_a_script_that_needs_catcron(stage):
    theirs = publish(stage.site, "/theirs.user.js", userscript("Theirs", ON_SITE))
    ours = publish(stage.site, "/ours.user.js", userscript("Ours", ON_SITE, TASK)) + "?v=2"
    stage.site.pages["/"] = f'<a href="{theirs}">theirs</a> <a href="{ours}">ours</a>'
    # From a timer, so that the evaluation is answered before the page leaves.
    stage.open().evaluate("setTimeout(() => document.links[0].click())")
    # By the browser, and by the host.
    until(lambda: [visit.path for visit in stage.site.visits].count("/theirs.user.js") >= 2)
    stage.open().evaluate("setTimeout(() => document.links[1].click())")
    (offer,) = until(lambda: stage.browser.in_extension(OFFERS))
    assert offer.endswith(f"#/install?url={ours}")
    assert stage.host.call("script.list") == []


def test_a_link_leads_to_a_running_script(desk, site):
    url = publish(site, "/a.user.js", userscript("Linked", "@background", body="console.log('up')"))
    site.pages["/"] = f'<a href="{url}">Install</a>'
    with contextlib.closing(desk.browser.open(site.url())) as tab:
        with desk.browser.context.expect_page(lambda page: "/install" in page.url) as opened:
            tab.get_by_role("link").click(no_wait_after=True)
        with contextlib.closing(opened.value) as offer:
            expect(offer.get_by_role("dialog")).to_contain_text("Install “Linked”?")
            offer.get_by_role("button", name="Install", exact=True).click()
            expect(region(offer, "Log")).to_contain_text(re.compile(r"\dup"))
    assert desk.host.call("script.list")[0]["origin"] == url


def test_a_broken_script_leads_to_its_line_the_mend_and_a_clean_run(desk):
    body = "\n" * 80 + "console.log('brewing');\nconst cups = tea.cups;\nreturn `${cups} cups`;"
    source = userscript("Tea", f"@crontab {YEARLY}", body=body)
    script = desk.host.call("script.install", source=source)
    desk.go(f"script/{script['id']}")
    desk.click("Run now: Tea")
    expect(desk.page.locator(".notice.bad")).to_contain_text("tea is not defined line 86")
    desk.click("Tea", "link")
    expect(desk.run).to_contain_text("brewing")
    desk.run.get_by_role("link", name="line 86").click()

    editor = desk.page.get_by_label("The script's text")
    expect(editor).to_be_focused()
    desk.page.keyboard.type("const tea = {cups: 2}; ")
    desk.click("Tasks", "link")
    desk.page.go_back()
    expect(editor).to_have_value(source.replace("const cups", "const tea = {cups: 2}; const cups"))
    desk.click("Save")
    expect(desk.dialog).to_contain_text("It asks for no more")
    desk.click("Update")
    expect(desk.page.get_by_role("button", name="Save")).to_be_disabled()
    expect(desk.page.locator(".notice.bad")).to_have_count(0)
    expect(desk.page.get_by_role("link", name="line 86")).to_have_count(0)
    desk.click("Run now: Tea")
    expect(region(desk.page, "Tasks")).to_contain_text("Success")
    assert desk.host.runs(desk.host.call("task.list")[0])[0]["result"] == "2 cups"


def test_a_script_with_no_task_shows_its_files_and_values_and_an_error_is_dismissed(desk):
    script = desk.host.install("Keeper", ON_SITE, OPFS, "@grant GM_setValue")
    script.call("opfs.write", path="notes.md", content="x")
    script.call("gm.setValue", name="price", value="12")
    script.call("script.report", message="it broke")
    desk.go("scripts")
    desk.click("Keeper", "link")
    expect(region(desk.page, "Files")).to_contain_text("notes.md")
    expect(region(desk.page, "Stored values")).to_contain_text("price12")
    desk.click("Dismiss")
    expect(desk.page.locator(".notice.bad")).to_have_count(0)
    expect(region(desk.page, "Log")).to_contain_text("it broke")


def test_each_template_installs_with_no_warning(desk):
    for count, template in enumerate(["Run on a schedule", "Ask a model", "Run in a page"], 1):
        desk.go("scripts")
        desk.click("New script")
        desk.click(template)
        desk.click("Save")
        desk.click("Install")
        expect(region(desk.page, "Log")).to_be_visible()
        assert [each["warnings"] for each in desk.host.call("script.list")] == [[]] * count
    until(lambda: len(desk.host.call("task.list")) == 2)


def test_cancel_after_pasting_keeps_the_text_and_the_warnings_were_in_view(desk):
    sites = [f"@match https://shop{number}.example/*" for number in range(40)]
    source = userscript("Wide", *sites, "@include http*", TASK, "@grant GM_audio")
    desk.go("scripts")
    desk.click("Paste")
    desk.fill("The script's text", source)
    desk.click("Review")
    for words in ("may run on every site", "GM_audio is ignored", "spends your", "http* every"):
        expect(desk.dialog.get_by_text(words).first).to_be_in_viewport()
    desk.click("Cancel")
    expect(desk.page.get_by_label("The script's text")).to_have_value(source)
    desk.click("Cancel")
    desk.click("Discard")


def test_an_update_that_is_older_or_renamed_says_so(desk, site):
    source = userscript("Old", ON_SITE, "@version 1.10")
    desk.host.call("script.install", source=source, origin=site.url("/a.user.js"))
    desk.go("scripts")
    publish(site, "/a.user.js", source.replace("1.10", "1.9"))
    desk.click("Update from its URL")
    expect(desk.dialog).to_contain_text("1.9 is older than the installed version, 1.10")
    desk.click("Cancel")
    publish(site, "/a.user.js", source.replace("Old", "New"))
    desk.click("Update from its URL")
    expect(desk.dialog).to_contain_text("does not replace “Old”")
    desk.click("Install")
    expect(desk.dialog).to_have_count(0)
    switches = {each["name"]: each["enabled"] for each in desk.host.call("script.list")}
    assert switches == {"Old": False, "New": True}


def test_an_update_over_an_edit_says_so_and_the_edit_can_be_had_back(desk, site):
    source = userscript("Tea", "@background", f"@crontab {YEARLY}")
    url = publish(site, "/a.user.js", userscript("Tea", "@background"))
    script = desk.host.call("script.install", source=source, origin=url)
    desk.go(f"script/{script['id']}")
    editor = desk.page.get_by_label("The script's text")
    expect(editor).to_have_value(source)
    editor.fill(f"{source}// mine")
    desk.click("Save")
    desk.dialog.get_by_role("button", name="Update").click()
    expect(desk.dialog).to_have_count(0)
    desk.click("Update from its URL")
    expect(desk.dialog).to_contain_text("It replaces the edits that you made")
    expect(desk.dialog).to_contain_text("its task will be paused")
    desk.dialog.get_by_role("button", name="Update").click()
    expect(editor).to_have_value(userscript("Tea", "@background"))
    desk.click("Earlier text")
    expect(editor).to_have_value(f"{source}// mine")
    expect(desk.page.get_by_role("button", name="Save")).to_be_enabled()


def test_text_typed_during_a_save_is_kept_even_if_the_script_is_then_removed(desk):
    script = desk.host.install("Slow", ON_SITE).script
    desk.go(f"script/{script['id']}")
    editor = desk.page.get_by_label("The script's text")
    expect(editor).to_have_value(userscript("Slow", ON_SITE))
    saved = userscript("Slow", ON_SITE, "@version 2")
    editor.fill(saved)
    # In one step, so that the confirmation cannot open between the two.
    editor.evaluate("""(text) => {
      text.closest("section").querySelector(".primary").click();
      text.value += "more();";
    }""")
    desk.click("Update")
    expect(desk.dialog).to_have_count(0)
    assert desk.host.call("script.source", id=script["id"])["source"] == saved
    expect(desk.page.get_by_text("Not saved")).to_be_visible()

    desk.host.call("script.remove", id=script["id"])
    expect(desk.page.get_by_text("There is no such script")).to_be_visible()
    expect(editor).to_have_value(saved + "more();")
    desk.click("Save")
    desk.click("Install")
    until(lambda: desk.host.call("script.list"))


def test_two_quick_clicks_turn_two_pages_of_values(desk):
    script = desk.host.install("Hoarder", ON_SITE, "@grant GM_setValue")
    for number in range(101):
        script.call("gm.setValue", name=f"value {number}", value="1")
    desk.go(f"script/{script.script['id']}")
    values = region(desk.page, "Stored values")
    for clicks, shown in [(1, "51–100 of 101"), (2, "101–101 of 101")]:
        values.get_by_role("button", name="Next page").dispatch_event("click", {"detail": clicks})
        expect(values).to_contain_text(shown)
