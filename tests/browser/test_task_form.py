"""The task form: what it makes, what it leaves alone, and what it says of a wrong value."""

import re

from playwright.sync_api import expect

from tests.support.host import until


def open_form(desk, task=None):
    desk.go(f"task/{task['id']}" if task else "tasks")
    desk.click("Edit" if task else "New task")


def save(desk, task):
    desk.click("Save")
    expect(desk.dialog).to_have_count(0)
    return desk.host.call("task.get", id=task["id"])


def test_a_reminder_needs_only_its_text_and_an_identical_one_is_not_made_again(desk):
    for _ in range(2):
        open_form(desk)
        desk.click("Remind me", "radio")
        desk.fill("Reminder", "Water the plants")
        desk.fill("Date and time", "2099-01-05T15:00")
        desk.click("Create")
        expect(desk.page.get_by_role("heading", level=1)).to_have_text("Water the plants")
    expect(desk.page.get_by_text("No task was made")).to_be_visible()
    [task] = desk.host.call("task.list")
    assert (task["mode"], task["crontab"], task["notify"]) == (
        "notice",
        "@at 2099-01-05T15:00",
        True,
    )


def test_a_watch_is_made_with_no_model_unless_one_is_asked_for(desk):
    open_form(desk)
    desk.click("Watch a page", "radio")
    desk.click("Create")
    expect(desk.dialog.get_by_role("alert")).to_have_text("Page to watch: this is needed")
    desk.fill("Page to watch", "http://127.0.0.1:9/prices")
    desk.click("Create")
    [task] = until(lambda: desk.host.call("task.list"))
    assert (task["mode"], task["crontab"], task["name"]) == ("notice", "@every 1h", "127.0.0.1:9")
    assert task["notifyOn"] == "news"
    expect(desk.dialog).to_have_count(0)
    desk.click("Edit")
    desk.click("Have a model read each change", "checkbox")
    desk.fill("Prompt", "Only under 200")
    edited = save(desk, task)
    assert (edited["mode"], edited["prompt"]) == ("internal", "Only under 200")
    assert edited["watch"] == task["watch"]


def test_each_schedule_that_has_words_is_written_back_to_the_same_times(desk):
    kinds = {
        "once": ["@at 2099-01-05 15:00", "@at 2099-01-05T15:00:30"],
        "every": [
            "@every 1h30m",
            "@every 2 days",
            "*/15 * * * *",
            "* * * * *",
            "@hourly",
            "0 */6 * * *",
        ],
        "days": ["30 7 * * MON-fri", "0 9 * * fri-mon", "０ ９ * * 7", "5 0 * * 1,3-4", "@daily"],
        "monthly": ["0 9 L * *", "0 9 * * 5L", "0 9 * * mon#2", "0 9 31 * *", "0 9 * * 7#5"],
        "manual": ["@manual"],
        "cron": [
            "*/45 * * * *",
            "0 9 1 * mon",
            "0 9 * 1 *",
            "0 * * * * *",
            "* 9-17 once * *",
            "@at 2099-01-05T15:00Z",
        ],
    }
    desk.go("tasks")
    reread = """async (crontab) => {
      const { shapeOf, crontabOf } = await import("./tasks/schedule-shapes.js");
      const shape = shapeOf(crontab);
      return [shape.kind, shape.kind === "cron" ? crontab : crontabOf(shape)];
    }"""

    def times(crontab):
        return desk.host.call("cron.next", crontab=crontab, after=2e12, count=30)

    for kind, crontabs in kinds.items():
        for crontab in crontabs:
            found, written = desk.page.evaluate(reread, crontab)
            assert (found, times(written)) == (kind, times(crontab)), crontab


def test_an_edit_keeps_the_crontab_as_written_and_every_option_until_they_are_changed(desk):
    task = desk.host.create(
        crontab="30 7 * * MON-FRI",
        mode="notice",
        prompt=" spaced\n",
        key="kept",
        maxIterations=3,
        until=4_000_000_012_345,
        retry={"times": 2},
        notifyOn="always",
    )
    open_form(desk, task)
    expect(desk.page.get_by_label("Time", exact=True)).to_have_value("07:30")
    expect(desk.dialog.locator(".days :checked")).to_have_count(5)
    desk.fill("Name", "Renamed")
    edited = save(desk, task)
    assert edited == task | {"name": "Renamed", "updatetime": edited["updatetime"]}

    desk.click("Edit")
    desk.click("Sat", "checkbox")
    assert save(desk, task)["crontab"] == "30 7 * * 1,2,3,4,5,6"
    desk.page.reload()
    desk.click("Edit")
    desk.choose("Repeat", "Each month")
    desk.choose("Day of the month", "on the last…")
    desk.dialog.get_by_role("combobox", name="Day of the week").select_option(label="Friday")
    assert save(desk, task)["crontab"] == "30 7 * * 5L"


def test_a_wrong_value_under_a_fold_is_shown_by_its_label_and_then_all_is_stored(desk, tmp_path):
    desk.host.call("channel.add", name="notes", folder=str(tmp_path))
    open_form(desk)
    desk.fill("Prompt", "Price?")
    desk.click("notes", "checkbox")
    desk.choose("When to tell me", "Of news and failures")
    folds = desk.dialog.locator("summary:visible")
    for summary in folds.all():
        summary.click()
    retries, schema = "Retries after an error", "Shape of the answer (JSON Schema)"
    for label, text in {retries: "11", schema: "{", "Random delay in seconds": "30"}.items():
        desk.fill(label, text)
    for summary in folds.all():
        summary.click()

    for label, fault, mended in [(schema, "not JSON", "{}"), (retries, "10 or less", "2")]:
        desk.click("Create")
        said = re.compile(f"^{re.escape(label)}: .*{fault}")
        expect(desk.dialog.get_by_role("alert")).to_have_text(said)
        expect(desk.page.get_by_label(label)).to_be_focused()
        desk.fill(label, mended)
    desk.click("Create")
    [task] = until(lambda: desk.host.call("task.list"))
    desk.host.call("channel.remove", name="notes")
    chosen = {"deliver": ["notes"], "notifyOn": "news", "retry": {"times": 2}, "jitterSeconds": 30}
    assert task == task | chosen | {"outputSchema": {}}


def test_escape_cancel_and_back_ask_before_typed_text_is_lost(desk):
    desk.go("scripts")
    desk.click("Tasks", "link")
    desk.click("New task")
    desk.fill("Prompt", "A long prompt")
    question = desk.page.get_by_role("dialog", name="Discard what you typed?")
    for _ in range(2):
        desk.page.keyboard.press("Escape")
        expect(question).to_be_visible()
        desk.page.keyboard.press("Escape")
        expect(question).to_have_count(0)
    desk.click("Cancel")
    desk.click("Keep editing")
    expect(desk.page.get_by_label("Prompt")).to_have_value("A long prompt")
    desk.page.go_back()
    expect(question).to_be_visible()
    desk.click("Discard")
    expect(desk.dialog).to_have_count(0)

    desk.click("Paste")
    desk.page.go_forward()
    expect(desk.dialog).to_have_count(0)


def test_an_edit_that_empties_the_address_does_not_turn_a_watch_into_a_reminder(desk, site):
    desk.host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    task = desk.host.create(mode="notice", watch={"url": site.url()})
    open_form(desk, task)
    desk.click("Preview the text")
    preview = desk.dialog.locator(".watch-preview")
    expect(preview).to_contain_text("home")
    desk.fill("Page to watch", "")
    expect(preview).to_be_hidden()
    desk.click("Save")
    expect(desk.dialog.get_by_role("alert")).to_have_text("Page to watch: this is needed")
    assert desk.host.call("task.get", id=task["id"])["watch"] == task["watch"]


def test_a_task_s_page_follows_an_edit_and_shows_the_sites_that_it_acts_on(desk):
    task = desk.host.create(mode="notice")
    desk.go(f"task/{task['id']}")
    expect(desk.page.get_by_text("No runs yet")).to_be_visible()
    changes = {"mode": "internal", "browserHosts": ["mail.test"], "browserActs": True}
    desk.host.call("task.update", id=task["id"], changes=changes)
    expect(desk.page.locator(".facts")).to_contain_text("act on with your loginsmail.test")
    for card in ("Cost by day", "Files"):
        expect(desk.page.get_by_role("region", name=card)).to_be_visible()


def test_the_form_after_the_picker_names_a_folded_fault_a_repeat_and_an_exposure(desk, site):
    def begin():
        desk.go("tasks")
        desk.go(f"watch?url={site.url()}")
        expect(desk.page.locator(".watch-preview pre")).to_have_text("home")

    for _ in range(2):
        begin()
        desk.click("Start watching")
        expect(desk.page.get_by_role("heading", level=1)).to_have_text("Home")
    expect(desk.page.get_by_text("No task was made")).to_be_visible()

    begin()
    fold = desk.page.get_by_text("Page and parts")
    fold.click()
    desk.page.get_by_label("How to read it").select_option("true")
    desk.click("Let a model decide", "radio")
    expect(desk.page.get_by_text("pages with your logins")).to_be_visible()
    desk.page.get_by_role("textbox", name="Let a model decide").fill("Under 50")
    desk.fill("Extra wait (seconds)", "500")
    fold.click()
    desk.click("Start watching")
    expect(desk.page.locator(".toasts")).to_contain_text("Extra wait (seconds): ")
    expect(desk.page.get_by_label("Extra wait (seconds)")).to_be_focused()


def test_the_warning_that_stays_in_view_does_not_cover_a_wrong_field(desk):
    exposed = {"browserHosts": ["mail.test"], "browserActs": True}
    open_form(desk, desk.host.create(mode="internal", **exposed))
    warning, retries = desk.dialog.locator(".form-warning"), "Retries after an error"
    expect(warning).to_be_visible()
    for summary in desk.dialog.locator("summary:visible").all():
        summary.click()
    desk.fill(retries, "11")
    field = desk.page.get_by_label(retries)
    field.evaluate("(input) => input.scrollIntoView({block: 'end'})")
    desk.click("Save")
    expect(field).to_be_focused()
    box = field.bounding_box()
    assert box["y"] + box["height"] <= warning.bounding_box()["y"]
