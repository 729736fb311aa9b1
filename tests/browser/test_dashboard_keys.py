"""A key typed into the dashboard goes to the model that the page names, and to no other."""

import contextlib

from playwright.sync_api import expect

from catcron.protocol.settings import DEFAULT_MODEL
from tests.support.browsers import Chromium
from tests.support.desk import Desk
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.model import ScriptedModel


def test_a_key_is_saved_changed_and_removed_while_the_default_model_has_its_own_address(home):
    with (
        contextlib.closing(ScriptedModel()) as model,
        contextlib.closing(KeyringDaemon(home)),
        contextlib.closing(Chromium(home)) as browser,
    ):
        host = home.host()
        host.call("key.set", key="sk-for-anthropic")
        host.call("model.add", id="own", name="small", baseUrl=model.url)
        host.call("model.setDefault", id="own")
        desk = Desk(browser, browser.context.new_page(), host, model, home)
        desk.go("settings")
        card = desk.page.get_by_role("region", name="Default model")
        field = card.get_by_label("API key")

        def key_that_the_server_gets():
            model.headers.clear()
            host.call("model.test")
            return model.headers[0].get("x-api-key")

        expect(card).to_contain_text(model.url)
        for key in ("sk-first", "sk-second"):
            field.fill(key)
            card.get_by_role("button", name="Save key").click()
            expect(field).to_have_value("")
            expect(card).to_contain_text("in your keyring")
            assert key_that_the_server_gets() == key
            assert key not in desk.page.content()

        card.get_by_role("button", name="Remove key").click()
        expect(desk.dialog).to_contain_text(f"Remove the key for {model.url}?")
        assert key_that_the_server_gets() == "sk-second"
        desk.click("Remove")
        expect(card).not_to_contain_text("in your keyring")
        assert key_that_the_server_gets() is None
        assert host.call("key.status", modelId=DEFAULT_MODEL)["source"] == "keyring"
