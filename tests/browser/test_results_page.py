"""The Results page, charts and a task's runs, after a week of ten tasks."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browsers import Chromium
from tests.support.desk import Desk
from tests.support.host import until
from tests.support.week import NAMES, store_a_week


@pytest.mark.parametrize("language", ["ja", "zh_CN"])
def test_the_news_and_a_month_of_a_price_in_another_language(home, language):
    store_a_week(home, language)
    with closing(Chromium(home, language=language)) as browser:
        page = browser.open(browser.extension_url("ui/dashboard.html"))
        expect(page.locator(".story.unread")).to_have_count(22)
        expect(page.locator("h1")).not_to_have_text("Results")
        page.locator(".tiles").get_by_text(NAMES[language].split("|")[0]).click()
        expect(page.locator(".legend")).to_contain_text("最低 $44.00")


def test_all_that_is_new_is_on_the_first_page_and_counts_as_read_once_it_was_seen(home):
    store_a_week(home)
    with closing(Chromium(home)) as browser:
        page, host = browser.open(browser.extension_url("ui/dashboard.html")), home.host()
        desk, stories = Desk(browser, page, host, None, home), page.locator(".story")
        expect(page.locator(".story.unread")).to_have_count(22)
        expect(page.get_by_role("region", name="Failing")).to_contain_text("HTTP 503 from")
        expect(page.locator("ins", has_text="delayed")).to_be_visible()
        expect(page.get_by_role("link", name="Studio, Dock Street")).to_be_visible()
        expect(page.get_by_role("button", name="Download invoice-1042.pdf")).to_be_visible()
        expect(page.locator(".answer strong")).to_have_count(7)
        until(lambda: browser.in_extension("chrome.action.getBadgeText({})") == "1·21")
        with closing(browser.open(browser.extension_url("ui/popup.html"))) as popup:
            expect(popup.get_by_role("region", name="New results")).to_contain_text("stars: 1254")

        page.bring_to_front()
        page.mouse.move(5, 5)
        until(lambda: 0 < host.call("task.summary")["unread"] < 21)
        page.get_by_text("Runs with nothing new").last.click()
        expect(page.get_by_role("link", name="Service status").last).to_be_visible()
        expect(page.locator(".story.unread")).to_have_count(22)
        desk.click("Mark all as read")
        expect(page.locator(".story.unread")).to_have_count(0)
        until(lambda: browser.in_extension("chrome.action.getBadgeText({})") == "1")

        desk.fill("Search results", "mill LANE")
        expect(stories).to_have_text([re.compile("2 rooms")])
        desk.fill("Search results", "")
        desk.choose("Task", "Kettle price")
        expect(stories).to_have_count(1)
        page.reload()
        stories.get_by_role("link", name="Kettle price").click()
        check_the_price_s_page(desk)


def check_the_price_s_page(desk):
    page, runs = desk.page, desk.page.get_by_role("list", name="Runs").get_by_role("link")
    desk.go(page.url.split("#/")[1].split("/run/")[0])
    expect(desk.run.locator("ins")).to_have_text("44.00")
    expect(runs).to_have_text([re.compile(r"\$52.00 → \$44.00")])
    expect(page.locator(".legend li")).to_contain_text(["$44.00", "$69.00", "Below $50.00"])
    slider = page.get_by_role("slider", name="Kettle price")
    slider.press("Home")
    expect(slider).to_have_attribute("aria-valuetext", re.compile(r"^\$64.00, "))
    with page.expect_download() as download:
        desk.click("Download Kettle price.csv")
    assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 721

    desk.choose("Which runs", "All")
    expect(runs).to_have_count(30)
    page.get_by_role("searchbox").press("Tab")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowDown")
    expect(runs.nth(1)).to_have_attribute("aria-current", "true")
    expect(desk.run).to_contain_text("unchanged")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Older runs")).to_be_focused()
