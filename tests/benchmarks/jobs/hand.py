"""A person's hand on a page: real input only."""

import time
from contextlib import contextmanager, suppress

from playwright.sync_api import Error

QUIET = 0.2


def _accept(dialog):
    # Another listener may have answered already.
    with suppress(Error):
        dialog.accept()


class Hand:
    """Calls `before(kind, locator)` and `after()` around each action; `kind` names the method.

    During the hooks, `value` holds the action's text, label or key.
    """

    def __init__(self, page, before=None, after=None):
        self.page = page
        self.value = None
        self._before = before or (lambda kind, locator: None)
        self._after = after or (lambda: None)
        self._loading = set()
        page.on("dialog", _accept)
        page.on("request", lambda request: self._loading.add(request))
        for end in ("requestfinished", "requestfailed"):
            page.on(end, lambda request: self._loading.discard(request))

    def click(self, selector):
        with self._acting("click", selector) as target:
            target.click()

    def double_click(self, selector):
        with self._acting("double_click", selector) as target:
            target.dblclick()

    def hover(self, selector):
        with self._acting("hover", selector) as target:
            target.hover()

    def type(self, selector, text):
        with self._acting("type", selector, text) as target:
            target.click()
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.type(text, delay=10)
            if target.evaluate("it => it.isContentEditable"):
                self.page.wait_for_timeout(300)  # An editor fills its form's field a moment later.

    def choose(self, selector, label):
        with self._acting("choose", selector, label) as target:
            labels = target.evaluate(
                "it => [...it.options].filter(o => !o.disabled).map(o => o.label.trim())"
            )
            target.focus()
            # With the list open, the options on the way fire no events.
            for key in ["Space", "Home", *["ArrowDown"] * labels.index(label), "Enter"]:
                self.page.keyboard.press(key)

    def press(self, key):
        with self._acting("press", ":focus, body:not(:has(:focus))", key):
            self.page.keyboard.press(key)

    @contextmanager
    def _acting(self, kind, selector, value=None):
        target = self.page.locator(selector)
        target.wait_for()
        self.value = value
        self._before(kind, target)
        yield target
        self._settle()
        self._after()

    def _settle(self):
        start = busy = time.monotonic()
        while (now := time.monotonic()) < min(busy + QUIET, start + 10):
            if self._loading:
                busy = now
            self.page.wait_for_timeout(25)
        self._loading.clear()
        self.page.wait_for_load_state()
