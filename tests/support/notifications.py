"""Seeing and clicking a browser's notifications."""

import json

from tests.support.browsers import Firefox
from tests.support.host import until

_CLICK_IN_FIREFOX = """
    const shown = [...Services.wm.getEnumerator("alert:alert")].find((alert) =>
      alert.document.getElementById("alertTextLabel")?.textContent.includes(arguments[0]));
    shown?.onAlertClick();
    return Boolean(shown);
"""


def shown_by(stage, script):
    """The browser's ids for a script's own notifications."""
    names = stage.browser.in_extension("chrome.notifications.getAll()")
    return [name for name in names if script["id"] in name]


def click(stage, script, text):
    """Click the script's one notification. Firefox's is found by its text."""
    (name,) = until(lambda: shown_by(stage, script))
    browser = stage.browser
    if isinstance(browser, Firefox):
        with browser.driver.using_context("chrome"):
            until(lambda: browser.driver.execute_script(_CLICK_IN_FIREFOX, [text]))
    else:
        # A headless Chromium draws none, so the event of a click is raised in its worker.
        in_worker(browser, f"chrome.notifications.onClicked.dispatch({json.dumps(name)})")


def in_worker(browser, expression):
    """The awaited value of an expression in the extension's worker, in a PlainChromium."""
    send = browser.devtools.send
    (target,) = [
        target
        for target in send("Target.getTargets")["targetInfos"]
        if target["type"] == "service_worker" and browser.extension_id in target["url"]
    ]
    session = send("Target.attachToTarget", targetId=target["targetId"], flatten=True)["sessionId"]
    answer = send(
        "Runtime.evaluate",
        session=session,
        expression=expression,
        awaitPromise=True,
        returnByValue=True,
    )
    send("Target.detachFromTarget", sessionId=session)
    assert "exceptionDetails" not in answer, answer["result"]
    return answer["result"].get("value")
