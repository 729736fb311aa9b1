"""A person at a tab of either browser, who clicks with the mouse and reads what is shown."""

import json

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
        return until(lambda: self.tab.evaluate(f"((it) => it && {expression})({found})"))

    def sees(self, selector, words=""):
        return self._with(selector, words, "[it.textContent]")[0]

    def click(self, selector, words=""):
        middle = """(it.scrollIntoView({block: "nearest"}), ((box) =>
          [box.x + box.width / 2, box.y + box.height / 2])(it.getBoundingClientRect()))"""
        self.tab.click_at(*self._with(selector, words, middle))

    def fill(self, selector, value):
        self._with(selector, "", f"(it.value = {json.dumps(value)}, true)")


def start_picker(browser, url):
    """As the popup's button does, which no driver can reach in the toolbar."""
    browser.in_extension(
        f"""Promise.all([import("/page/inject.js"), chrome.tabs.query({{}})]).then(([page, tabs]) =>
          page.startPicker(tabs.find((tab) => tab.url === {json.dumps(url)}).id))"""
    )
