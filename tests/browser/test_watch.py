"""Watching in a real browser: the picker, the short form, and reading with a login."""

import json
import time

import pytest
from playwright.sync_api import expect

from tests.support.host import Refused, until
from tests.support.site import Reply

SIGN_IN = "<title>Shop</title><h1>Sign in</h1><form><input name=user><input type=password></form>"
ORDERS = """<!doctype html><title>My orders</title>
<link rel=stylesheet href=/style.css><script src=/app.js defer></script>
<header><b>Leaf &amp; Kettle</b><nav><a href=/>Teas</a><a href=/>Teaware</a><a href=/>Account</a>
</nav></header><main id=app>Loading…</main>"""
APP = """fetch("/api").then((reply) => reply.json()).then(({build, orders}) => {
  app.innerHTML = `<section class="css-${build} orders p-4"><h1>Your orders</h1>
    <p class="sc-${build}">Checked at <span class="clock"></span></p><table>${orders.map((cells) =>
    `<tr><td>${cells.join("<td>")}`).join("")}</table></section><aside>Try our new oolong</aside>`;
  const tick = () => document.querySelector(".clock").textContent = new Date().toLocaleTimeString();
  tick();
  setInterval(tick, 1000);
});"""
STYLE = """body {margin: 0; font: 15px/1.5 sans-serif; color: #1d2b24; background: #f3f6f2}
header {display: flex; justify-content: space-between; padding: 14px 40px; background: #24493a}
header * {color: #fff; text-decoration: none} nav a {margin-left: 24px}
main {display: flex; gap: 28px; padding: 44px 40px; align-items: start}
section, aside {padding: 18px 24px; background: #fff; border-radius: 8px} section {flex: 1}
h1 {margin: 0; font-size: 21px} p {margin: 0 0 10px; color: #687a70}
table {width: 100%; border-collapse: collapse} td {padding: 9px 0; border-top: 1px solid #dde5de}"""


class Shop:
    """Its orders need a login, come a second late, and have new class names at each visit."""

    def __init__(self, site):
        self.orders = [["No. 1042", "Sencha, 100 g", "Packing"], ["No. 1017", "Teapot", "Arrived"]]
        self.session = "one"
        strict = {"Content-Security-Policy": "default-src 'self'"}
        site.pages |= {
            "/enter": lambda _: Reply("in", headers={"Set-Cookie": f"session={self.session}"}),
            "/door": SIGN_IN,
            "/orders": lambda visit: (
                Reply(ORDERS, headers=strict)
                if visit.headers.get("cookie") == f"session={self.session}"
                else Reply(status=302, headers={"Location": "/door"})
            ),
            "/app.js": Reply(APP, headers={"Content-Type": "text/javascript"}),
            "/style.css": Reply(STYLE, headers={"Content-Type": "text/css"}),
            "/api": self._api,
        }

    def _api(self, _):
        time.sleep(1)
        return json.dumps({"build": f"1x{time.time_ns():x}"[-7:] + "9", "orders": self.orders})


def open_picker(chromium, page):
    popup = chromium.open(chromium.extension_url("ui/popup.html"))
    # As in the toolbar, the active tab is the site's.
    page.bring_to_front()
    popup.reload()
    popup.get_by_role("button", name="Watch this page").dispatch_event("click")
    expect(page.get_by_text("Click the part to watch")).to_be_visible()


def click_on(page, selector, **position):
    page.locator(selector).click(force=True, position=position or None)


def notifications(chromium):
    return chromium.in_extension("self.shown")


def test_from_a_logged_in_page_through_the_picker_to_one_notification(home, chromium, site):
    shop, host = Shop(site), home.host()
    chromium.in_extension(
        "self.shown = []; const create = chrome.notifications.create;"
        "chrome.notifications.create = (id, it) => (shown.push(it.message), create(id, it)); 0"
    )
    page = chromium.open(site.url("/enter", "site.test"))
    page.goto(site.url("/orders", "site.test"))
    page.wait_for_selector(".clock")

    open_picker(chromium, page)
    click_on(page, ".orders", x=8, y=8)
    click_on(page, ".clock")
    with chromium.context.expect_page() as opened:
        page.get_by_role("button", name="Next").click()
    form = opened.value
    form.get_by_label("Read it as").select_option("Text")
    expect(form.locator(".watch-preview pre")).to_have_text(
        "Your orders Checked at No. 1042 | Sencha, 100 g | Packing No. 1017 | Teapot | Arrived",
        timeout=60_000,
    )
    form.get_by_role("button", name="Start watching").dblclick()

    (task,) = until(lambda: host.call("task.list"))
    url = site.url("/orders", "site.test")
    assert (task["name"], task["mode"]) == ("My orders", "notice")
    assert task["watch"].keys() == {"url", "target", "browser", "ignore"}
    assert (task["watch"]["url"], task["watch"]["browser"]) == (url, True)
    expect(page.locator("catcron-picker")).to_have_count(0)
    until(lambda: "baseline" in str(host.runs(task)))
    assert host.run(task)["error"] == "the watched page is unchanged"

    shop.orders[0][2] = "On its way"
    assert host.run(task)["status"] == "success"
    gist = f"No. 1042 | Sencha, 100 g | Packing → No. 1042 | Sencha, 100 g | On its way\n{url}"
    assert until(lambda: notifications(chromium)) == [gist]
    form.bring_to_front()
    expect(form.locator(".watch-diff del")).to_have_text("Packing")
    expect(form.locator(".watch-diff ins")).to_have_text("On its way")
    expect(form.get_by_role("link", name="Open the page")).to_have_attribute("href", url)

    shop.session = "two"
    assert "the login is missing" in host.run(task)["error"]
    page.goto(site.url("/enter", "site.test"))
    assert host.run(task)["error"] == "the watched page is unchanged"
    until(lambda: len(notifications(chromium)) == 3)
    assert "the login is missing" in notifications(chromium)[1]

    _check_the_keyboard(chromium, page, site)


def _check_the_keyboard(chromium, page, site):
    site.pages["/mixed"] = (
        "<p><b>5 yen</b></p><ul><li><a href=/a>Tea</a><li><a href=/b>Pot</a></ul>"
    )
    page.goto(site.url("/mixed", "site.test"))
    open_picker(chromium, page)
    heading = page.locator(".bar strong")

    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(heading).to_have_text("This number will be watched")
    click_on(page, "a[href='/b']")
    offers = page.locator(".buttons .buttons button")
    expect(offers).to_have_text(["This one", "Whichever is first", "The whole list"])
    page.keyboard.press("ArrowUp")
    expect(heading).to_have_text("This list will be watched for new items")
    page.get_by_role("button", name="Narrower").click()
    expect(heading).to_contain_text("This is in a list")
    page.keyboard.press("Escape")
    expect(page.locator("catcron-picker")).to_have_count(0)

    # A page that removes the picker gets its keys back.
    open_picker(chromium, page)
    page.evaluate("document.querySelector('catcron-picker').remove()")
    press = "dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', cancelable: true}))"
    until(lambda: page.evaluate(press))


def preview(stage, path, **watch):
    until(lambda: stage.host.call("engine.status")["browsers"])
    watch = {"url": stage.url(path), "browser": True, **watch}
    return stage.host.call("watch.preview", watch=watch)["text"]


def test_a_read_waits_for_the_page_s_requests_and_for_a_delay(stage):
    stage.site.pages["/slow"] = lambda _: time.sleep(3) or "12 seats"
    stage.site.pages["/"] = """<div id=app>One moment</div><script>
      fetch("/slow").then((got) => got.text()).then((text) => app.textContent = text)</script>"""
    stage.site.pages["/timer"] = (
        "<p id=p>soon<script>setTimeout(() => p.append('!'), 2000)</script>"
    )

    assert preview(stage, "/", selector="#app") == "12 seats"
    assert preview(stage, "/timer", delaySeconds=3) == "soon!"


def test_the_text_is_what_the_browser_shows(stage):
    stage.site.pages["/"] = """<style>.off {display: none} .cell {display: inline-block}</style>
      <p>Tea <b class=off>sold out</b><i class=cell>1</i><i class=cell>23</i> <time>9:00</time>
      <x-price id=x>yen</x-price><input id=n><script>n.value = 7;
      x.attachShadow({mode: "open"}).innerHTML = "<b>500</b> <slot></slot>"</script>"""
    assert preview(stage, "/", ignore=["p > time"]) == "Tea 1 23 500 yen 7"


def test_what_a_page_has_put_in_a_text_area_or_chosen_in_a_list_is_read(stage):
    stage.site.pages["/"] = """<textarea id=note>old</textarea>
      <select id=state><option>Packing<option>Sent</select><select><option>A<option>B</select>
      <script>note.value = "new"; state.value = "Sent"</script>"""
    assert preview(stage, "/").split("\n") == ["new", "Packing", "☑ Sent", "A", "B"]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (lambda other: Reply(status=302, headers={"Location": other}), "leads to other.test"),
        (lambda other: f"<script>setTimeout(() => location = '{other}', 99)</script>", "leads to"),
        (lambda _: Reply("<div id=sum>Back soon</div>", 410), "HTTP 410"),
    ],
    ids=["redirect", "script", "status"],
)
def test_another_page_in_its_place_is_an_error(stage, page, cause):
    stage.site.pages["/"] = page(stage.url("/sso", "other.test"))
    with pytest.raises(Refused, match=cause):
        preview(stage, "/", selector="#sum")
    assert "/sso" not in [visit.path for visit in stage.site.visits]


def test_the_plain_fetch_is_suggested_only_where_it_gives_the_same_text(stage):
    stage.host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    stage.site.pages["/"] = "<p id=a>5 yen<p id=b>none<script>b.textContent = 'some'</script>"

    def suggest(selector):
        found = stage.host.call(
            "watch.suggest", watch={"url": stage.site.url(), "selector": selector}
        )
        return found["watch"]["browser"], found["preview"]["text"]

    assert [suggest("#a"), suggest("#b")] == [(False, "5 yen"), (True, "some")]


@pytest.mark.parametrize("data_host", ["127.0.0.1", "other.test"])
def test_data_that_a_page_fetches_late_is_not_taken_from_the_cache(stage, data_host):
    kept = {"Cache-Control": "max-age=3600", "Access-Control-Allow-Origin": "*"}
    stage.site.pages["/late"] = f"""<p id=stock></p><script>
      onload = () => setTimeout(async () => {{
        stock.textContent = await (await fetch("{stage.url("/stock.txt", data_host)}")).text();
      }}, 100);
    </script>"""
    stage.site.pages["/stock.txt"] = Reply("Sold out", headers=kept)
    watch = {"url": stage.url("/late", "127.0.0.1"), "browser": True}
    task = stage.host.create(mode="notice", notify=False, watch=watch)
    assert stage.host.run(task)["status"] == "skipped"

    stage.site.pages["/stock.txt"] = Reply("In stock", headers=kept)
    run = stage.host.run(task)
    stage.host.call("task.remove", id=task["id"])
    assert "In stock" in run.get("result", run.get("error"))


def test_a_page_that_the_browser_has_cached_is_read_afresh(stage):
    kept = {"Cache-Control": "max-age=3600"}
    stage.site.pages["/stock"] = Reply("<p>Sold out", headers=kept)
    watch = {"url": stage.url("/stock"), "browser": True}
    task = stage.host.create(mode="notice", notify=False, watch=watch)
    assert stage.host.run(task)["status"] == "skipped"

    stage.site.pages["/stock"] = Reply("<p>In stock", headers=kept)
    assert "In stock" in stage.host.run(task)["result"]
    stage.host.call("task.remove", id=task["id"])


def test_a_page_that_gets_the_user_s_cookie_is_read_with_it(stage):
    stage.host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    stage.site.pages["/"] = Reply("<p>No offers yet", headers={"Set-Cookie": "session=1"})
    stage.open("/", "127.0.0.1")
    assert stage.host.call("watch.suggest", watch={"url": stage.site.url()})["watch"]["browser"]


def test_a_panel_whose_data_is_refused_is_an_error_and_no_change(stage):
    stage.site.pages["/"] = """<p id=panel></p><script>fetch("/me");
      fetch("/api").then((got) => got.ok ? got.text() : "Oops")
        .then((text) => panel.textContent = text)</script>"""
    stage.site.pages |= {"/me": Reply(status=401), "/api": "12 seats"}
    task = stage.host.create(mode="notice", watch={"url": stage.url(), "browser": True})
    assert stage.host.run(task)["status"] == "skipped"

    stage.site.pages["/api"] = Reply(status=401)
    assert "/api asks to sign in" in stage.host.run(task)["error"]
    stage.site.pages["/api"] = "11 seats"
    assert stage.host.run(task)["result"].startswith("12 seats → 11 seats")


def test_a_feed_behind_a_login_is_read_from_its_bytes(stage):
    sheet = "<?xml version='1.0' encoding='utf-8'?><?xml-stylesheet type='text/xsl' href='/a.xsl'?>"
    feed = f"{sheet}<rss><channel><item><title>Tea — new</title></item></channel></rss>"
    stage.site.pages["/"] = Reply("in", headers={"Set-Cookie": "session=1; SameSite=Strict"})
    stage.site.pages["/feed"] = lambda visit: (
        Reply(feed, headers={"Content-Type": "application/rss+xml"})
        if "cookie" in visit.headers
        else Reply(status=401)
    )
    stage.open()
    assert preview(stage, "/feed") == "Tea — new"
    assert list(stage.home.path.glob("Downloads/*")) == []
    stage.site.pages["/old"] = Reply(status=301, headers={"Location": "/feed"})
    assert preview(stage, "/old") == "Tea — new"
