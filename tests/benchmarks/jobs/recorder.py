"""Makes a recording of Chrome DevTools' Recorder, with the script that the browser ships for it."""

import functools
import json
from contextlib import closing

from tests.benchmarks.jobs.common import VIEWPORT
from tests.benchmarks.jobs.hand import Hand

SCRIPT = "devtools://devtools/bundled/panels/recorder/injected/injected.generated.js"
# The two functions for accessible names exist only in the console's API, and only during a call.
START = """((source, names) => {
  const start = (view, frame) => {
    if (!view.DevToolsRecorder) {
      view.eval(source);
      // A click's duration would only be the time it took to work out its selectors.
      view.addStep = (step) =>
        noteStep(JSON.stringify({ ...JSON.parse(step), frame, duration: undefined }));
      view.DevToolsRecorder.startRecording(names);
    }
    for (let index = 0; index < view.length; index++) start(view[index], [...frame, index]);
  };
  start(window, []);
})(SOURCE, { getAccessibleName, getAccessibleRole })"""
SELECTORS = "it => DevToolsRecorder.recordingClientForTesting.getSelectors(it)"


@functools.cache
def script_of(browser):
    with closing(browser.new_page()) as page:
        page.goto(SCRIPT)
        return page.text_content("body")


def merged(kind, raw):
    """One action's events as steps: as in the Recorder, a change swallows the keys that made it."""
    clicks, changes, keys = (
        [step for step in raw if step["type"] in types]
        for types in (("click", "doubleClick"), ("change",), ("keyDown", "keyUp"))
    )
    if kind == "double_click":
        return clicks[-1:]
    if kind == "press":
        return keys
    return clicks[: 0 if kind == "choose" else 1] + (changes[-1:] or keys)


class Recorder:
    def __init__(self, page):
        self.page = page
        self.start = START.replace("SOURCE", json.dumps(script_of(page.context.browser)))
        self.steps, self.raw, self.kind, self.navigated = [], [], None, False
        self.cdp = page.context.new_cdp_session(page)
        self.cdp.on("Runtime.bindingCalled", lambda it: self.raw.append(json.loads(it["payload"])))
        self.cdp.send("Runtime.enable")
        # Without this, each accessible name builds the whole tree anew.
        self.cdp.send("Accessibility.enable")
        self.cdp.send("Runtime.addBinding", {"name": "noteStep"})
        page.on("domcontentloaded", lambda _: setattr(self, "navigated", True))

    def navigation(self):
        return [{"type": "navigation", "url": self.page.url, "title": self.page.title()}]

    def before(self, kind, target):
        call = {"expression": self.start, "includeCommandLineAPI": True}
        if fault := self.cdp.send("Runtime.evaluate", call).get("exceptionDetails"):
            raise RuntimeError(f"The Recorder's script did not start: {fault}")
        self.raw, self.kind, self.navigated = [], kind, False
        if kind == "hover":
            # The Recorder notes no hovering; its user adds such a step afterwards.
            self.steps.append({"type": "hover", "selectors": target.evaluate(SELECTORS)})

    def after(self):
        steps = [step | {"target": "main"} for step in merged(self.kind, self.raw)]
        if self.navigated and steps:
            steps[0 if self.kind == "press" else -1]["assertedEvents"] = self.navigation()
        self.steps += steps


def record_at(page, url, do):
    page.goto(url)
    # The Recorder can take many seconds to find the selectors of one element.
    page.set_default_timeout(120_000)
    recorder = Recorder(page)
    screen = {"deviceScaleFactor": 1, "isMobile": False, "hasTouch": False, "isLandscape": False}
    opening = [
        {"type": "setViewport", **VIEWPORT, **screen},
        {"type": "navigate", "url": url, "assertedEvents": recorder.navigation()},
    ]
    do(Hand(page, recorder.before, recorder.after))
    recorder.cdp.detach()
    return {"title": url, "steps": opening + recorder.steps}


def record(page, site, job):
    """Opens the job's start in a page that has not been recorded in, and does the job there."""
    return record_at(page, site.url + job.path, job.do)
