"""From a click on a page to a watch that follows the thing, in both browsers and with no model."""

import json

import pytest

from tests.support.host import until
from tests.support.user import User, start_picker

# Drawn by a script, with generated class names, and a price inside a web component.
SHOP = """<!doctype html><title>Kettle</title>
<style>.gone{build} {{text-decoration: line-through}}</style>
<div id=root></div><script>
  root.innerHTML = `<div class=a{build}><h1>Kettle</h1>{badge}<x-offer></x-offer>
    <div class=c{build}><span>4.5</span> <i>120 reviews</i></div><p>Delivery from $4.99</p></div>`;
  document.querySelector("x-offer").attachShadow({{mode: "open"}}).innerHTML =
    document.querySelector("style").outerHTML + {offer};
</script>"""

CLOSE_THE_TASK_S_PAGE = """chrome.tabs.query({active: true})
  .then(([tab]) => tab.url.includes("#/task/") && chrome.tabs.remove(tab.id))"""


def shop(now, was=None, badge="", build="gQTMVP"):
    old = f"<span class='p{build} gone{build}'>{was}</span>" if was else ""
    offer = f"<div>{old}<span class=p{build}>{now}</span></div><button>Buy</button>"
    return SHOP.format(offer=json.dumps(offer), badge=badge, build=build)


@pytest.fixture
def tabs(stage):
    """Gives a user at the tab that the extension has opened, and closes it afterwards."""
    found = []

    def find(part):
        found.append(until(lambda: stage.browser.find_tab(part)))
        return User(found[-1])

    yield find
    for tab in found:
        tab.close()


def pick(stage, selector, words, button):
    user = User(tab := stage.open())
    start_picker(stage.browser, stage.url())
    user.click(selector, words)
    user.click("button", button)
    until(lambda: not tab.evaluate("Boolean(document.querySelector('catcron-picker'))"))
    stage.shut(tab)


def start(stage, form):
    form.click("button", "Start watching")
    (task,) = until(lambda: stage.host.call("task.list"))
    until(lambda: [run for run in stage.host.runs(task) if "endtime" in run])
    return task


def test_a_price_is_told_only_under_50_through_a_sale_a_badge_and_a_restyling(stage, tabs):
    stage.site.pages["/"] = shop("$64.00")
    pick(stage, "span", "$64.00", "Next")
    form = tabs("#/watch")
    assert form.sees(".watch-preview pre") == "$64.00"
    form.click("label", "Only below")
    form.fill("[name=below]", "50")
    task = start(stage, form)

    def after(page):
        stage.site.pages["/"] = page
        run = stage.host.run(task)
        return run["status"], run.get("data", run.get("error"))

    badge = "<div><b>Best seller</b></div>"
    assert stage.host.runs(task)[0]["reason"]["code"] == "conditionNotMet"
    assert after(shop("$54.00", "$64.00")) == ("skipped", {"value": 54, "text": "$54.00"})
    assert after(shop("$44.00", "$64.00", badge)) == ("success", {"value": 44, "text": "$44.00"})
    assert after(shop("$39.00", None, badge, "kXjqPz"))[1]["value"] == 39


def news(*numbers, holder="<ul>{}</ul>", heading="News"):
    item = "<li><a href=/p/{0}>Post {0}</a> <small>{1} minutes ago</small>"
    items = "".join(item.format(n, 5 + place) for place, n in enumerate(numbers))
    return f"<!doctype html><title>Club</title><h2>{heading}</h2>{holder.format(items)}<p>Bye"


def test_a_list_tells_its_new_items_and_is_mended_in_three_clicks(stage, tabs):
    stage.site.pages["/"] = news(2, 1)
    pick(stage, "a", "Post 1", "The whole list")
    form = tabs("#/watch")
    form.sees("label", "When it has new items")
    form.sees(".watch-preview li", "Post 2")
    task = start(stage, form)

    stage.site.pages["/"] = news(1, 3, 2)
    assert stage.host.run(task)["result"] == f"Post 3 6 minutes ago\n{stage.url('/p/3')}"

    two_lists = "<ol>{}</ol><h2>Links</h2><ul><li>Shop<li>Map</ul>"
    stage.site.pages["/"] = news(4, 3, 2, holder=two_lists, heading="Latest")
    assert "was not found for certain" in stage.host.run(task)["error"]
    doubt = stage.host.call("watch.doubt", id=task["id"])
    (right,) = [it for it in doubt["candidates"] if it["text"].startswith("Post 4 5 minutes ago P")]
    assert 0 < right["box"]["top"] < 0.5

    form.tab.click_at(1, 1)  # Back to the dashboard's tab.
    form.sees(".candidates li", "Post 4")
    until(lambda: form.tab.evaluate("document.querySelector('.stopped img').naturalWidth"))
    form.click("button", "Pick again")
    picker = tabs(stage.url())
    picker.sees("strong", "Click the part")
    picker.click("a", "Post 3")
    picker.click("button", "The whole list")

    runs = until(
        lambda: len(found := stage.host.runs(task)) == 4 and "endtime" in found[0] and found
    )
    assert runs[0]["data"]["added"] == [{"text": "Post 4 5 minutes ago", "link": stage.url("/p/4")}]
    stage.browser.in_extension(CLOSE_THE_TASK_S_PAGE)
