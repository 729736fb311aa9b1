"""A script's settings, refused hosts and menu commands, as the user meets them."""

import contextlib
import json

from playwright.sync_api import expect

from tests.support import notifications
from tests.support.browsers import PlainChromium
from tests.support.host import until, userscript

CONFIG = """
/* ==UserConfig==
account:
  token: {title: API token, password: true, description: From your profile page.}
  region: {title: Region, values: [eu, us], default: eu}
---
report:
  days: {title: Days, type: mult-select, values: [1, 2, 3], default: [1]}
  count: {title: Count, default: 3, max: 9, unit: items}
  loud: {title: <b>Loud</b>, default: true}
  note: {title: Note, type: textarea, default: hello}
==/UserConfig== */
"""


def test_the_user_sets_config_allows_a_host_and_runs_a_command(home, chromium, site):
    host = home.host()
    grants = [f"@grant GM_{name}" for name in ("getValue", "xmlhttpRequest", "registerMenuCommand")]
    body = f'GM_registerMenuCommand("Fetch now", () => GM_xmlhttpRequest({{url: "{site.url()}"}}));'
    script = host.install("Reporter", "@background", "@storageName s", *grants, body=CONFIG + body)
    page = chromium.open(chromium.extension_url("ui/dashboard.html#/scripts"))
    card, dialog = page.get_by_role("article", name="Reporter"), page.get_by_role("dialog")

    card.get_by_role("button", name="Settings").click()
    dialog.get_by_label("API token").fill("hunter22")
    dialog.get_by_label("Region").select_option("us")
    dialog.get_by_label("3", exact=True).check()
    dialog.get_by_label("<b>Loud</b>").uncheck()
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_have_count(0)
    card.get_by_role("button", name="Settings").click()
    expect(dialog.get_by_label("API token")).to_have_value("")
    dialog.get_by_label("Count").fill("5")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_have_count(0)
    values = [json.loads(text) for _, text in sorted(script.call("gm.values").items())]
    assert values == ["us", "hunter22", 5, [1, 3], False, "hello"]
    assert not host.call("script.config", id=script.script["id"])[-1]["isSet"]

    def fetch_now():
        popup = chromium.open(chromium.extension_url("ui/popup.html"))
        popup.get_by_role("button", name="Fetch now").click(no_wait_after=True)
        page.bring_to_front()

    fetch_now()
    expect(card).to_contain_text("It tried to reach 127.0.0.1")
    assert site.visits == []
    card.get_by_role("button", name="Allow").click()
    expect(card).to_contain_text("You have allowed it to reach 127.0.0.1")
    fetch_now()
    until(lambda: site.visits)

    page.get_by_role("button", name="Paste").click()
    dialog.get_by_role("textbox").fill(userscript("Joiner", "@background", "@storageName s"))
    dialog.get_by_role("button", name="Review").click()
    expect(dialog).to_contain_text("the values of these scripts:Reporter")


def test_a_click_on_a_notification_opens_a_window_when_there_is_none(home):
    with contextlib.closing(PlainChromium(home)) as browser:
        script = home.host().install("s", "@background", "@grant GM_notification")
        script.call("gm.notify", message="m")
        (name,) = until(lambda: browser.in_extension("chrome.notifications.getAll()"))
        for target in browser.devtools.send("Target.getTargets")["targetInfos"]:
            if target["type"] == "page":
                browser.devtools.send("Target.closeTarget", targetId=target["targetId"])
        until(lambda: notifications.in_worker(browser, "chrome.windows.getAll()") == [])
        notifications.in_worker(browser, f"chrome.notifications.onClicked.dispatch({name!r})")
        (tab,) = until(lambda: notifications.in_worker(browser, "chrome.tabs.query({})"))
        assert (
            notifications.in_worker(browser, "chrome.windows.getAll()")[0]["id"] == tab["windowId"]
        )
