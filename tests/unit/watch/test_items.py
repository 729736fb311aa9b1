"""Lists and feeds, of which only new items are news."""

import json

import pytest

from tests.support.pages import typed

AS_ITEMS = {"as": "items"}
SHAPES = {
    "list": ("<ul id=l>{}</ul>", "<li><a href='/u/{n}'>by</a> <a href='/p/{n}'>Post {n}</a> {age}"),
    "table": (
        "<table id=l><tr><th>Post<th>Age{}</table>",
        "<tr><td><a href='/p/{n}'>Post {n}</a><td>{age}",
    ),
    "cards": (
        "<div id=l><h2>Posts</h2><div>{}</div></div>",
        "<div class=x><a href='/p/{n}'><h3>Post {n}</h3></a><a href=/all>All of the posts</a>"
        "<p>{age}</p></div>",
    ),
}


def posts(shape, *numbers, age="2 minutes ago"):
    whole, item = SHAPES[shape]
    return whole.format("".join(item.format(n=n, age=age) for n in numbers))


@pytest.mark.parametrize("shape", SHAPES)
def test_only_a_new_item_is_told_and_with_its_link(watch, site, shape):
    see = watch(target={"pick": "#l"}, **AS_ITEMS)
    assert "baseline" in see(posts(shape, 1, 2, 3))
    assert "unchanged" in see(posts(shape, 3, 1, 2, age="an hour ago"))
    see(posts(shape, 4, 3, 1))
    (added,), (removed,) = see.run.data["added"], see.run.data["removed"]
    assert (added["link"], removed["link"]) == (site.url("/p/4"), site.url("/p/2"))
    assert see.run.result == f"{added['text']}\n{added['link']}"
    assert "Post 4" in added["text"]
    assert "unchanged" in see(posts(shape, 2, 4))


def test_a_list_may_run_empty_and_fill_again(watch):
    see = watch(selector="#l", **AS_ITEMS)
    see(posts("list", 1))
    assert "unchanged" in see("<div id=l>Nothing here yet</div>")
    assert "unchanged" in see(posts("list"))
    assert "Post 2" in see(posts("list", 2))


CARD = "<div class=c><h3><a href=/{0}>{0}</a></h3><p>Open</p><p>Daily</p></div>"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CARD.format("Tea"), CARD.format("Cup")),
        (CARD.format("Tea") + CARD.format("Pot"), "<aside><a href=/Cup>Cup</a></aside>"),
        ("May <a href=/Tea>Tea</a><br>June <a href=/Pot>Pot</a>", "July <a href=/Cup>Cup</a><br>"),
    ],
    ids=["a lone card", "built in another way", "no box for each"],
)
def test_a_new_item_is_seen_however_its_list_is_built(watch, site, old, new):
    see = watch(target={"pick": "#l"}, **AS_ITEMS)
    see(f"<div id=l>{old}</div>")
    see(f"<div id=l>{new}{old}</div>")
    assert [each["link"] for each in see.run.data["added"]] == [site.url("/Cup")]


def test_a_long_run_of_ages_is_read_like_any_text(watch):
    see = watch(selector="ul", **AS_ITEMS)
    see("<ul><li><a href=/1>Tea</a></ul>")
    assert see(f"<ul><li>{'1 day, ' * 20_000}</ul>").startswith("1 day, 1 day")


def test_a_selector_may_match_the_items_themselves(watch):
    see = watch(selector=".x", **AS_ITEMS)
    see(posts("cards", 1, 2))
    assert "unchanged" in see(posts("cards", 2))
    assert "matches nothing" in see("<p>Redesigned")
    assert "Post 3" in see(posts("cards", 3))


@pytest.mark.parametrize(
    ("before", "now", "new"),
    [
        (["<a href=/1>Kettle</a> $64"], ["<a href=/1>Kettle</a> $44"], []),
        (["<b>No. 1042</b> packed"], ["<b>No. 1042</b> on its way"], []),
        (["<a href=/?id=1>Report</a>"], ["<a href=/?id=2>Report</a>"], ["Report"]),
        (["<a href=/get>Version 1.2</a>"], ["<a href=/get>Version 1.3</a>"], ["Version 1.3"]),
        (["<a href=/a?utm_id=1>Tea</a>"], ["<a href=/a?utm_id=2>Tea</a>"], []),
        (
            ["<a href=/a?k=1>Tea</a>", "<a href=/b?k=1>Pot</a>"],
            ["<a href=/c?k=2>Cup</a>", "<a href=/a?k=2>Tea</a>", "<a href=/b?k=2>Pot</a>"],
            ["Cup"],
        ),
        (["Payment received"], ["Payment received"] * 2, ["Payment received"]),
        ([], ["<a href='javascript:steal()'>Tea</a>"], ["Tea"]),
    ],
    ids=["price", "status", "address", "version", "tracking", "tokens", "twice", "script"],
)
def test_an_item_that_is_updated_is_not_new_but_a_like_one_is(watch, before, now, new):
    see = watch(selector="ul", **AS_ITEMS)
    for items in (before, now):
        see(f"<ul>{''.join(f'<li>{each}' for each in items)}</ul>")
    added = see.run.data["added"] if see.run.data else []
    assert [each["text"] for each in added] == new
    assert "javascript" not in str(added)


def test_a_condition_chooses_among_the_new_items(watch):
    see = watch(selector="ul", when={"contains": "tea"}, **AS_ITEMS)
    assert see("<ul><li>Green tea<li>Pot") == "Green tea"
    assert "does not meet" in see("<ul><li>Cup<li>Green tea<li>Pot")
    assert see("<ul><li>Spoon<li>Black tea<li>Cup") == "Black tea"


@pytest.mark.parametrize("path", ["$.posts", "$.posts[*]"])
def test_a_path_gives_items(watch, site, path):
    def reply(*numbers, likes=0):
        found = [{"id": n, "title": f"Post {n}", "url": f"/p/{n}", "likes": likes} for n in numbers]
        return typed(json.dumps({"posts": found}), "application/json")

    see = watch(path=path, **AS_ITEMS)
    see(reply())
    assert see(reply(1)) == f"Post 1\n{site.url('/p/1')}"
    assert see(reply(2, 1, likes=5)) == f"Post 2\n{site.url('/p/2')}"
    assert "matches nothing" in see(typed('{"error": 1}', "application/json"))


def test_a_site_map_gives_its_new_addresses(watch):
    def site_map(*names):
        urls = "".join(f"<url><loc>https://a.test/{name}</loc></url>" for name in names)
        return typed(f"<?xml version='1.0'?><urlset>{urls}</urlset>", "text/xml")

    see = watch(**AS_ITEMS)
    see(site_map("a", "b"))
    see(site_map("b", "c", "a"))
    assert [each["link"] for each in see.run.data["added"]] == ["https://a.test/c"]


def feed(*entries, before="", kind="application/rss+xml"):
    items = "".join(
        f"<item>{''.join(f'<{key}>{value}</{key}>' for key, value in entry.items())}</item>"
        for entry in entries
    )
    return typed(f"{before}<rss version='2.0'><channel>{items}</channel></rss>", kind)


POST = {"title": "Ferry times", "link": "https://a.test/1", "pubDate": "1 May 2026"}
NEXT = {"title": "Storm warning", "link": "https://a.test/2", "pubDate": "2 May 2026"}
AGAIN = POST | {"pubDate": "8 May 2026", "description": "Winter hours"}


@pytest.mark.parametrize(
    ("before", "now", "new"),
    [
        ([{"title": "One"}], [{"title": "Two"}, {"title": "One"}], "Two"),
        ([{"description": "One"}], [{"description": "Two"}], "Two"),
        ([POST | {"guid": "x"}], [NEXT | {"guid": "x"}, POST | {"guid": "x"}], "Storm warning"),
        ([POST | {"guid": "x"}], [NEXT | {"guid": "x"}], "Storm warning"),
        ([POST], [AGAIN, POST], "Ferry times"),
        ([POST], [AGAIN], "Ferry times"),
        ([POST], [POST | {"title": "Ferry timetable"}], None),
        ([POST | {"guid": "x"}], [POST | {"guid": "y"}], None),
        ([POST | {"guid": "x"}], [AGAIN | {"guid": "x", "title": "Other words"}], None),
    ],
    ids=[
        *("no link", "no title", "shared id", "id given again", "same link and title"),
        *("in its place", "corrected", "new id", "edited"),
    ],
)
def test_an_entry_is_known_by_what_its_feed_keeps(watch, before, now, new):
    see = watch()
    see(feed(*before))
    assert see(feed(*now)).splitlines()[0] == (new or "the watched page is unchanged")
    assert len(see.run.result.splitlines() if new else []) <= 2


def json_feed(*entries):
    items = [{"id": it["link"], "url": it["link"], "title": it["title"]} for it in entries]
    whole = {"version": "https://jsonfeed.org/version/1.1", "items": items}
    return typed(json.dumps(whole), "application/feed+json")


@pytest.mark.parametrize(
    "serve",
    [
        lambda *it: feed(
            *it, before="<br />\n<b>Notice</b>: old<?xml version='1.0'?>", kind="text/html"
        ),
        lambda *it: feed(*it, before="<?xml version='1.0'?><?xml-stylesheet href='a.xsl'?>"),
        lambda *it: feed(*it, {"guid": "z", "comments": "long " * 1_200_000}),
        json_feed,
    ],
    ids=["a notice first", "a style sheet", "6 MB", "JSON"],
)
def test_each_kind_of_feed_is_a_feed(watch, serve):
    see = watch(**AS_ITEMS)
    see(serve(POST))
    assert see(serve(NEXT, POST)) == "Storm warning\nhttps://a.test/2"
    assert see.run.data == {"added": [{"text": NEXT["title"], "link": NEXT["link"]}], "removed": []}
