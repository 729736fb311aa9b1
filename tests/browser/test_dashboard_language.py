import contextlib

from msgspec import to_builtins
from playwright.sync_api import expect

from catcron.protocol.reasons import Why
from tests.support.browsers import Chromium
from tests.support.host import until

RECORD_NOTIFICATIONS = """
  globalThis.shown = [];
  chrome.notifications.create = async (id, { message }) => shown.push(message);
  null
"""


def test_the_engine_s_reasons_refusals_and_notifications_are_in_japanese_but_stored_in_english(
    home,
):
    with contextlib.closing(Chromium(home, language="ja")) as browser:
        browser.in_extension(RECORD_NOTIFICATIONS)
        host = home.host()
        task = host.create(timeoutSeconds=1, notify=True)
        host.call("task.addListener", id=task["id"])
        assert host.run(task)["error"] == "timed out after 1 s (timeoutSeconds)"
        said = "制限時間の 1 秒を超えました"
        assert until(lambda: browser.in_extension("shown")) == [f"失敗: {said}"]

        for number, result in enumerate(["3 unread notifications", "Failed: `catcron x`"], 2):
            host.run(host.create(mode="notice", prompt=result, notify=True))
            until(lambda count=number: len(browser.in_extension("shown")) == count)
            assert browser.in_extension("shown")[-1] == result

        page = browser.open(browser.extension_url(f"ui/dashboard.html#/task/{task['id']}"))
        expect(page.locator(".run .notice")).to_have_text(said)
        page.get_by_role("button", name="編集").click()
        page.get_by_label("繰り返し").select_option("cron")
        page.get_by_label("cron 式", exact=True).fill("61 * * * *")
        page.keyboard.press("Enter")
        refusal = "スケジュール: 分の「61」が 0〜59 の範囲にありません"
        expect(page.get_by_role("dialog").get_by_role("alert")).to_have_text(refusal)

        nested = to_builtins(Why.keyRefused(Why.httpRefusal("http://a", 401, "no"), Why.setKey()))
        translate = "async (words) => (await import('./lib/reasons.js')).inWords(words)"
        assert "キーを変えるには、設定ページで" in page.evaluate(translate, nested)

        page.goto(browser.extension_url("ui/dashboard.html#/settings"))
        page.locator("[name=max_parallel_runs]").fill("100000")
        page.keyboard.press("Enter")
        label = page.locator("label:has([name=max_parallel_runs])").inner_text().strip()
        expect(page.locator(".toasts")).to_contain_text(f"{label}: ")
        expect(page.locator(".toasts")).to_contain_text("以下にしてください")


def test_a_notification_quotes_a_command_since_it_cannot_show_code(home):
    with contextlib.closing(Chromium(home)) as browser:
        browser.in_extension(RECORD_NOTIFICATIONS)
        host = home.host()
        host.call("model.add", id="m", name="m", baseUrl="http://127.0.0.1:9", keyEnv="NO_KEY")
        host.run(host.create(mode="internal", modelId="m", prompt="Sum up.", notify=True))
        (message,) = until(lambda: browser.in_extension("shown"))
        assert message.endswith("run “catcron stop”")
        assert "add one under Settings" in message
