"""A person at a tab of either browser, who clicks with the mouse and reads what is shown."""

import contextlib
import json

from marionette_driver.errors import JavascriptException

from tests.support.devtools import DevToolsError
from tests.support.host import until

# The first shown element that matches and has those words, in shadow trees too.
FIND = """((selector, words) => {
  const roots = [document];
  for (const root of roots) for (const it of root.querySelectorAll("*")) {
    if (it.shadowRoot) roots.push(it.shadowRoot);
  }
  return roots.flatMap((root) => [...root.querySelectorAll(selector)])
    .find((it) => it.checkVisibility() && it.textContent.includes(words));
})"""


class User:
    def __init__(self, tab):
        self.tab = tab

    def _with(self, selector, words, expression):
        found = f"{FIND}({json.dumps(selector)}, {json.dumps(words)})"

        def look():
            with contextlib.suppress(DevToolsError, JavascriptException):  # The page is leaving.
                return self.tab.evaluate(f"((it) => it && {expression})({found})")

        return until(look)

    def sees(self, selector, words=""):
        return self._with(selector, words, "[it.textContent]")[0]

    def _middle_of(self, selector, words):
        middle = """(it.scrollIntoView({block: "nearest"}), ((box) =>
          [box.x + box.width / 2, box.y + box.height / 2])(it.getBoundingClientRect()))"""
        return self._with(selector, words, middle)

    def click(self, selector, words=""):
        self.tab.click_at(*self._middle_of(selector, words))

    def point_at(self, selector, words=""):
        self.tab.move_to(*self._middle_of(selector, words))

    def type(self, selector, text):
        self.click(selector)
        for key in text:
            self.tab.press(key)

    def fill(self, selector, value):
        self._with(selector, "", f"(it.value = {json.dumps(value)}, true)")


def start_picker(browser, url):
    """As the popup's button does, which no driver can reach in the toolbar."""
    browser.in_extension(
        f"""Promise.all([import("/page/inject.js"), chrome.tabs.query({{}})]).then(([page, tabs]) =>
          page.startPicker(tabs.find((tab) => tab.url === {json.dumps(url)}).id))"""
    )


class RecordingUser(User):
    """One who waits for the recorder's bar on each page, as a person's slowness does."""

    def _middle_of(self, selector, words):
        super()._middle_of(selector, words)
        until(lambda: self.tab.evaluate("Boolean(document.querySelector('catcron-recorder'))"))
        return super()._middle_of(selector, words)

    def mark(self, purpose, selector, words="", meaning="Use this"):
        self.sees(selector, words)
        self.click("button", purpose)
        self.click(selector, words)
        self.click("button", meaning)
        self.sees("button", "Done")


def start_recorder(browser, url, is_awaited=False):
    """As the popup's button does. If it is awaited, `recorded` gives the job, with no form."""
    browser.in_extension(
        f"""chrome.tabs.query({{}}).then((tabs) => {{
          const tabId = tabs.findLast((tab) => tab.url === {json.dumps(url)}).id;
          const record = {{tabId, isAwaited: {json.dumps(is_awaited)}}};
          window.recording = chrome.runtime.sendMessage({{record}});
        }})"""
    )


def recorded(browser):
    return browser.in_extension("window.recording")
