"""Models, keys and search in Settings, with a real keyring."""

import contextlib

from playwright.sync_api import expect

from tests.support.browsers import Chromium
from tests.support.host import until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.model import call, say
from tests.support.model_chat import ScriptedChat

expect.set_options(timeout=60_000)


def test_a_model_s_whole_life_in_settings(home, site):
    with (
        contextlib.closing(KeyringDaemon(home)),
        contextlib.closing(ScriptedChat()) as chat,
        contextlib.closing(Chromium(home)) as browser,
    ):
        host, page, faults = home.host(), browser.context.new_page(), []
        page.on("pageerror", faults.append)
        page.goto(browser.extension_url("ui/dashboard.html#/settings"))
        dialog, card = (
            page.get_by_role("dialog").last,
            page.get_by_role("region", name="Default model"),
        )

        def click(within, name):
            within.get_by_role("button", name=name, exact=True).click()

        def begin_adding(address):
            click(page, "Add a model")
            dialog.get_by_label("Service").select_option("DeepSeek")
            dialog.get_by_label("Server address").fill(address)

        chat.names = ["deep-one"]
        begin_adding(f"127.0.0.1:{chat.port}")
        dialog.get_by_label("API key").fill("sk-first-0123456789")
        click(dialog, "List the server's models")
        expect(dialog.get_by_label("Model name on the server")).to_have_value("deep-one")
        dialog.get_by_label("Make it the default model").check()
        click(dialog, "Save")
        expect(card).to_contain_text(f"deep-one at {chat.url} is in your keyring")

        card.get_by_label("API key").fill("sk-second-0123456789")
        click(card, "Save key")
        expect(card.get_by_label("API key")).to_have_value("")
        chat.script(call("get_price", item="tea"), say("73 cents"))
        click(card, "Test")
        expect(dialog).to_contain_text("It works")
        click(dialog, "Close")
        assert chat.headers[-1]["authorization"] == "Bearer sk-second-0123456789"
        assert host.call("key.status", modelId="claude-any")["source"] == "none"

        search = page.get_by_role("region", name="Web search")
        search.get_by_label("Search through").select_option("SearXNG")
        search.get_by_label("SearXNG address").fill(site.url())
        click(search, "Save search")
        until(lambda: host.call("search.get").get("url") == site.url())

        host.create(mode="internal")
        begin_adding(site.url())
        dialog.get_by_label("Model name on the server").fill("other")
        click(dialog, "Save")
        expect(dialog).to_contain_text(f"to {site.url('')} instead of {chat.url}")
        click(dialog, "Cancel")
        assert host.call("model.list")["models"][0]["name"] == "deep-one"
        click(dialog, "Save")
        click(dialog, "Replace")
        expect(page.get_by_role("dialog")).to_have_count(0)

        click(page, "Remove deepseek")
        expect(dialog).to_contain_text("no default model until you choose one")
        assert faults == []
