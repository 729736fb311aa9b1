"""Channels and limits in the dashboard's Settings."""

from playwright.sync_api import expect

from tests.support.host import until

expect.set_options(timeout=30_000)


def test_channels_are_added_tested_edited_and_removed_and_hand_edits_stand(home, chromium, site):
    host, page = home.host(), chromium.context.new_page()
    page.goto(chromium.extension_url("ui/dashboard.html#/settings"))
    card, dialog = page.get_by_role("region", name="Channels"), page.get_by_role("dialog")
    site.pages["/s3cret"] = "ok"

    def click(within, name):
        within.get_by_role("button", name=name, exact=True).click()

    click(card, "Add a channel")
    dialog.get_by_label("Name").fill("phone")
    dialog.get_by_label("Address").fill(f"json://127.0.0.1:{site.port}/s3cret")
    click(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("no system keyring")
    dialog.get_by_label("Keep it in the settings file").check()
    click(dialog, "Save")
    click(card, "Test")
    expect(page.get_by_role("status")).to_contain_text("was sent to “phone”")
    assert [visit.path for visit in site.visits] == ["/s3cret"]

    click(card, "Edit")
    dialog.get_by_label("Also tell it").check()
    click(dialog, "Save")
    expect(card).to_contain_text("json · all failures")
    assert "s3cret" not in page.content()

    click(card, "Add a channel")
    dialog.get_by_label("Name").fill("phone")
    dialog.get_by_label("Sends to").select_option(index=1)
    dialog.get_by_label("Folder", exact=True).fill("~/Notes")
    click(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("already a channel")
    dialog.get_by_label("Name").fill("notes")
    click(dialog, "Save")
    expect(card).to_contain_text("~/Notes")

    # A limit is typed over and restored, and then changed in the file, while another is edited.
    runs, quota = (page.locator(f"[name={n}]") for n in ("max_parallel_runs", "workspace_quota_mb"))
    runs.fill("9")
    runs.fill("3")
    quota.fill("7")
    file = home.state / "settings.toml"
    file.write_text(f"max_parallel_runs = 5  # mine\n{file.read_text()}")
    click(card, "Remove phone")
    click(dialog, "Remove")
    expect(card).not_to_contain_text("phone")
    quota.press("Enter")
    until(lambda: host.call("settings.get")["settings"]["workspace_quota_mb"] == 7)
    assert file.read_text().startswith("max_parallel_runs = 5  # mine\n")
