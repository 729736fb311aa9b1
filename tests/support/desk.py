"""The dashboard in a Chromium, with the host and the scripted model behind it."""

from typing import NamedTuple

from playwright.sync_api import Page, expect

from tests.support.browsers import Chromium
from tests.support.host import Home, Host
from tests.support.model import ScriptedModel

# Only so that a busy machine does not fail a test.
expect.set_options(timeout=30_000)


class Desk(NamedTuple):
    browser: Chromium
    page: Page
    host: Host
    model: ScriptedModel
    home: Home

    def go(self, route):
        self.page.goto(self.browser.extension_url(f"ui/dashboard.html#/{route}"))

    def click(self, name, role="button"):
        dialog = self.page.get_by_role("dialog")
        within = dialog.last if dialog.count() else self.page
        within.get_by_role(role, name=name, exact=True).click()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(label=option)

    def row(self, name):
        return self.page.get_by_role("row").filter(has_text=name)

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    @property
    def run(self):
        return self.page.get_by_role("region", name="Chosen run")
