"""The pages in browsers that are set up wrongly, or in another language."""

import contextlib
import json
import re
import shutil

from playwright.sync_api import expect

from tests.support.browsers import Chromium
from tests.support.host import ROOT, until
from tests.support.keyring_daemon import KeyringDaemon

# Only so that a busy machine does not fail a test.
expect.set_options(timeout=30_000)


def open_page(browser, path):
    page = browser.context.new_page()
    page.goto(browser.extension_url(f"ui/{path}"))
    return page


def step(page, name):
    return page.get_by_role("listitem", name=name)


def mark(page, name):
    return step(page, name).get_by_role("img").first


def test_the_checklist_names_each_missing_step_and_sees_it_cured(home):
    faults = {"register_host": False, "allow_scripts": False}
    with (
        contextlib.closing(KeyringDaemon(home)),
        contextlib.closing(Chromium(home, **faults)) as browser,
    ):
        popup = open_page(browser, "popup.html")
        expect(popup.get_by_role("main")).to_contain_text("The host is not connected")
        page = open_page(browser, "dashboard.html")
        page.get_by_role("link", name="See how to fix it").click()
        expect(mark(page, "Install the host")).to_have_accessible_name("To do")
        expect(step(page, "Install the host")).to_contain_text("not found")
        expect(step(page, "Install the host")).to_contain_text("catcron install")

        on_windows = browser.context.new_page()
        agent = {"userAgent": "Mozilla/5.0 (Windows NT 10.0; Win64; x64)"}
        browser.context.new_cdp_session(on_windows).send("Emulation.setUserAgentOverride", agent)
        on_windows.goto(page.url)
        expect(step(on_windows, "Install the host")).to_contain_text("uv tool install")
        on_windows.close()

        home.catcron("install", "--no-service", "--user-data-dir", home.path / "chromium")
        page.get_by_role("button", name="Check again").click()
        expect(mark(page, "Install the host")).to_have_accessible_name("Done")
        expect(mark(page, "Use matching versions")).to_have_accessible_name("Done")
        expect(mark(page, "Give the model a key")).to_have_accessible_name("Optional")
        expect(step(page, "Give the model a key")).to_contain_text("catcron key set")
        expect(popup.get_by_role("main")).to_contain_text("User scripts are not allowed")
        assert "user scripts are not allowed" in home.catcron("doctor", check=False).stdout

        with browser.context.expect_page() as details:
            page.get_by_role("button", name="Open the details page").click()
        details.value.locator("#allow-user-scripts cr-toggle").click()
        page.get_by_role("button", name="Check again").click()
        expect(mark(page, "Allow user scripts")).to_have_accessible_name("Done")
        assert "user scripts" not in home.catcron("doctor", check=False).stdout

        expect(page.get_by_text("All set.")).to_contain_text("Make a task")

        page.get_by_label("API key").fill("sk-typed-secret")
        page.get_by_role("button", name="Save key").click()
        expect(mark(page, "Give the model a key")).to_have_accessible_name("Done")

        page.get_by_role("link", name="Settings").click()
        default_model = page.get_by_role("region", name="Default model")
        expect(default_model).to_contain_text("in your keyring")
        expect(default_model.get_by_label("API key")).to_have_value("")
        assert "sk-typed-secret" not in page.content()
        default_model.get_by_role("button", name="Remove key").click()
        page.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(page.get_by_text("There is no key")).to_be_visible()


def test_an_extension_that_the_host_refuses_says_so_on_its_badge_and_its_pages(
    home, host, tmp_path
):
    folder = shutil.copytree(ROOT / "extension-shim", tmp_path / "older")
    main = folder / "background/main.js"
    main.write_text(re.sub(r"PROTOCOL = \d+", "PROTOCOL = 1", main.read_text()))
    flags = [f"--load-extension={folder}"]
    with contextlib.closing(Chromium(home, flags=flags)) as browser:
        page = open_page(browser, "dashboard.html#/setup")
        expect(step(page, "Use matching versions")).to_contain_text("Reload the extension.")
        until(lambda: page.evaluate("chrome.action.getBadgeText({})") == "!")
        until(lambda: "Reload the extension" in page.evaluate("chrome.action.getTitle({})"))
        status = host.call("engine.status")
        assert (status["browsers"], status["mismatched"]) == ([], ["chromium"])


def test_versions_that_differ_are_reported_in_the_language_of_the_browser(home, host, tmp_path):
    folder = shutil.copytree(ROOT / "extension-shim", tmp_path / "newer")
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"version": "99.0.0"}))
    host.create(crontab="*/15 * * * *")
    flags = [f"--load-extension={folder}"]
    with contextlib.closing(Chromium(home, language="ja", flags=flags)) as browser:
        page = open_page(browser, "dashboard.html")
        expect(page.get_by_role("table")).to_contain_text("15 分ごと")
        page.get_by_role("link", name="直し方を見る").click()
        versions = f"拡張機能は 99.0.0、ホストは {host.call('hello')['version']} です。"
        expect(step(page, "バージョンをそろえる")).to_contain_text(versions)
        expect(step(page, "バージョンをそろえる")).to_contain_text("./install.sh")
