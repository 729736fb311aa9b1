"""The one notification that stands for many."""

import contextlib

from tests.support.browsers import PlainChromium
from tests.support.host import until
from tests.support.notifications import in_worker


def test_a_click_on_the_summary_of_tasks_opens_their_results(home, host):
    for number in range(11):
        host.run(host.create(f"task {number}", mode="notice"))
    with contextlib.closing(PlainChromium(home)) as browser:
        (name,) = until(lambda: browser.in_extension("chrome.notifications.getAll()"))
        in_worker(browser, f"chrome.notifications.onClicked.dispatch({name!r})")
        addresses = "chrome.tabs.query({}).then((tabs) => tabs.map((tab) => tab.url ?? ''))"
        until(
            lambda: (
                browser.extension_url("ui/dashboard.html#/results")
                in browser.in_extension(addresses)
            )
        )
