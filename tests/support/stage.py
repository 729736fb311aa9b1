"""A browser, a host and a site together, with a way for scripts to tell the test things."""

import json
import queue

from tests.support.host import YEARLY, until, userscript
from tests.support.sharing import empty_engine
from tests.support.site import Reply

TASK = "@grant CAT.agent.task"
DOM = "@grant CAT.agent.dom"
OPFS = "@grant CAT.agent.opfs"
ON_SITE = "@match *://site.test/*"

# On one line, so that the body's line numbers are easy to count.
HELPERS = " ".join(
    """
    const SITE = %(site)s, OTHER = %(other)s;
    let telling = 0;
    addEventListener("telling", (event) => telling && event.preventDefault());
    const tell = (value) => (telling++,
      fetch(%(tell)s, {method: "POST", body: JSON.stringify([value])}).finally(() => telling--));
    const failure = (promise) => promise.then(() => "no error", (error) =>
      ({isError: error instanceof Error, code: error.code, message: error.message}));
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const make = (name = "task", more = {}) =>
      CAT.agent.task.create({name, crontab: "%(yearly)s", mode: "event", ...more});
    """.split()  # noqa: SIM905
)
NOBODY_IS_TELLING = """chrome.tabs.query({url: "http://*/*", discarded: false})
  .then((tabs) => Promise.all(tabs.map((tab) => chrome.scripting.executeScript({
    target: {tabId: tab.id, allFrames: true},
    func: () => dispatchEvent(new Event("telling", {cancelable: true})),
  })))).then((frames) => frames.flat().every((frame) => frame.result))"""

CLEAR_BROWSER = """(async () => {
  for (const id of Object.keys(await chrome.notifications.getAll())) chrome.notifications.clear(id);
  for (const tab of await chrome.tabs.query({url: "http://*/*"})) {
    await chrome.tabs.remove(tab.id).catch(() => {});
  }
})()"""


class Stage:
    def __init__(self, home, browser, site):
        self.home, self.browser, self.site = home, browser, site
        self.host = home.host()
        self._told = queue.Queue()
        self._tabs = []
        site.pages["/tell"] = self._hear

    def url(self, path="/", host="site.test"):
        return self.site.url(path, host)

    def install(self, name, *header, body=""):
        helpers = HELPERS % {
            "site": json.dumps(self.url("")),
            "other": json.dumps(self.url("", "other.test")),
            "tell": json.dumps(self.site.url("/tell")),
            "yearly": YEARLY,
        }
        return self.install_source(userscript(name, *header, body=f"{helpers}\n{body}"))

    def install_source(self, source):
        script = self.host.call("script.install", source=source)
        if not script["background"]:
            self.browser.await_script(script)
        return script

    def open(self, path="/", host="site.test"):
        self._tabs.append(self.browser.open(self.url(path, host)))
        return self._tabs[-1]

    def shut(self, tab):
        self._tabs.remove(tab)
        tab.close()

    def ask(self, *header, body):
        """Run a script once in a page, and return what its body returns."""
        wrapped = f"tell(await (async () => {{ {body} }})().catch((error) => `threw ${{error}}`));"
        self.install("asked", ON_SITE, *header, body=wrapped)
        self.open()
        return self.heard()

    def heard(self):
        try:
            return self._told.get(timeout=60)
        except queue.Empty:
            errors = [script["errors"] for script in self.host.call("script.list")]
            raise AssertionError(f"no script told anything; their errors: {errors}") from None

    def has_heard(self):
        return not self._told.empty()

    def heard_nothing_more(self):
        """Looks only after barriers, which follow a duplicate down each path that it could take.

        A trigger is followed by that of the task "barrier", if the script has one. An injection
        is followed by a later one into each frame, which asks whether a `tell` is on its way.
        """
        for task in self.host.call("task.list"):
            if task["name"] == "barrier":
                assert self.host.run(task)["status"] == "success"
        until(lambda: self.browser.in_extension(NOBODY_IS_TELLING))
        return not self.has_heard()

    def task(self, name="task"):
        return until(lambda: [t for t in self.host.call("task.list") if t["name"] == name])[0]

    def errors(self, script):
        (listed,) = [one for one in self.host.call("script.list") if one["id"] == script["id"]]
        return [error["message"] for error in listed["errors"]]

    def clear(self):
        empty_engine(self.home)
        self.host.close()
        while self._tabs:
            self._tabs.pop().close()
        until(lambda: not self.browser.registered())
        self.browser.in_extension(CLEAR_BROWSER)
        self.browser.clear_cookies()

    def _hear(self, visit):
        self._told.put(json.loads(visit.body)[0])
        return Reply(headers={"Access-Control-Allow-Origin": "*"})
