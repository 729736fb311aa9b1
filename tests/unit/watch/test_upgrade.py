"""The first read of a watch whose baseline an earlier release stored."""

import hashlib
import json

import pytest

from tests.support.pages import rss, typed, watched_report

LIST = "<ul><li>Tea<li><img alt=new> 5 yen</ul><table><tr><td>1<td>2</table>"
IN_CP932 = typed("<p>空席 △".encode("cp932"), "text/html; charset=Windows-31J")
IN_CP1252 = typed("<p>5 €".encode("cp1252"), "text/html; charset=iso-8859-1")


@pytest.mark.parametrize(
    ("stored", "page", "selector", "told"),
    [
        ("- Tea\n- new 5 yen\n1 2", LIST, None, None),
        ("- Tea\n- new 4 yen\n1 2", LIST, None, " - Tea\n-- new 4 yen\n+- new 5 yen\n 1 2"),
        ("5 \x80", IN_CP1252, None, None),
        ("空席 ○".encode("cp932").decode(errors="replace"), IN_CP932, None, "first look"),
        ("空席 △".encode("cp932").decode(errors="replace"), "<p>空席 △", None, "first look"),
        ("Loading…", "<p>5 yen", None, "first look"),
        ("", rss("a"), "item > title", "first look"),
        (rss("a", head="<ttl>1</ttl>").body.decode(), rss("a"), None, None),
        (rss("a").body.decode(), rss("bb", "a"), None, "new entries"),
    ],
    ids=[
        *("same", "changed", "misread", "garbled", "no longer garbled"),
        *("placeholder", "cdata", "same feed", "new entry"),
    ],
)
def test_a_baseline_of_the_first_release_gives_no_false_verdict(
    bench, model, site, stored, page, selector, told
):
    task = bench.create(watch={"url": site.url(), "selector": selector})
    bench.store.tasks.set_watched_text(task.id, stored)
    site.pages["/"] = page

    assert bench.run(task).status == ("success" if told else "skipped")
    assert not told or told in watched_report(model)
    assert bench.run(task).status == "skipped"


ITEM = "<item><id>{}</id><code>A1</code><price>5</price></item>"
MISLABELLED = {"text": "a\ufffd", "bytesDigest": hashlib.sha256("a\x81".encode()).hexdigest()}


@pytest.mark.parametrize(
    ("stored", "page", "selector", "status"),
    [
        ({"text": "1"}, typed(ITEM.format(1), "text/xml"), "item", "skipped"),
        ({"text": "1"}, typed(ITEM.format(2), "text/xml"), "item", "success"),
        (MISLABELLED, typed(b"<p>a\x81", "text/html; charset=utf-8"), None, "skipped"),
        (MISLABELLED, typed(b"<p>a\x82", "text/html; charset=utf-8"), None, "success"),
    ],
    ids=["same XML", "changed XML", "same bytes", "changed bytes"],
)
def test_a_baseline_of_the_second_release_gives_no_false_verdict(
    bench, site, stored, page, selector, status
):
    task = bench.create(mode="notice", watch={"url": site.url(), "selector": selector})
    bench.store.tasks.set_watched_text(task.id, "\n" + json.dumps(stored))
    site.pages["/"] = page

    assert [bench.run(task).status for _ in range(2)] == [status, "skipped"]


def stored_by_second_release(bench, see, **baseline):
    bench.store.tasks.set_watched_text(see.task.id, "\n" + json.dumps(baseline))


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


STREAMED = '<p><!--$?--><template id="B:0"></template>…<!--/$--> {}<div hidden id="S:0">Tea</div>'


@pytest.mark.parametrize(
    ("text", "page", "selector"),
    [
        ("Buy 5", "<button disabled>Buy</button> {}", None),
        ("$1199 $9 5", "<p>$11<sup>99</sup> <s>$9</s> {}", "p"),
        ("Tee\xadkanne 5", "<p>Tee&shy;kanne {}", None),
        ("… 5", STREAMED, "p"),
        ('{"b": 5, "a": 1}', typed('{{"a":1,"b":{}}}', "application/json"), None),
        ("5", typed('<a><b c="d">{}</b></a>', "text/xml"), "b"),
    ],
    ids=["disabled", "marks", "soft hyphen", "streamed", "JSON", "attributes"],
)
@pytest.mark.parametrize("figure", [5, 6])
def test_a_new_way_of_reading_is_no_change_and_hides_none(
    bench, watch, text, page, selector, figure
):
    see = watch(selector=selector)
    stored_by_second_release(bench, see, text=text)
    is_html = isinstance(page, str)
    page = page.format(figure) if is_html else page._replace(body=page.body.format(figure))

    said = see(page)

    assert "unchanged" in said if figure == 5 else said.count("→") == 1 and "6" in said
    assert "unchanged" in see(page)


def test_a_feed_s_digests_become_its_entries(bench, watch, site):
    see = watch()
    stored_by_second_release(bench, see, text="", entries=[digest("/1 a"), digest("/2 bb")])
    assert see(rss("ccc", "a", "bb")) == f"ccc\n{site.url('/3')}"
    assert "unchanged" in see(rss("ccc", "a", "bb"))


def test_a_feed_that_was_taken_for_a_page_tells_only_its_new_entry(bench, watch, site):
    see = watch()
    stored_by_second_release(bench, see, text="Notice: deprecated\nFirst post/a")
    items = "<item><title>Second post</title></item><item><title>First post</title></item>"
    assert see(f"<b>Notice</b>: deprecated<rss><channel>{items}</channel></rss>") == "Second post"


STATUS = "#orders tr:nth-of-type(1) > td:nth-of-type(2)"


def orders(*rows):
    return f"<table id=orders>{''.join(f'<tr><td>No. {n}<td>{it}' for n, it in rows)}</table>"


@pytest.mark.parametrize(("status", "told"), [("shipped", "unchanged"), ("late", "shipped → late")])
def test_the_picker_s_position_becomes_a_target(bench, watch, status, told):
    see = watch(selector=STATUS, browser=False)
    stored_by_second_release(bench, see, text="shipped")

    assert told in see(orders((1042, status), (1017, "arrived")))

    assert "now follows" in see.run.notes[0]
    assert bench.store.tasks.get(see.task.id).task.watch.target.title() == "No. 1042"
    assert "unchanged" in see(orders((1050, "packed"), (1042, status), (1017, "arrived")))


def test_a_position_into_which_another_row_has_moved_is_not_adopted(bench, watch):
    see = watch(selector=STATUS, browser=False)
    stored_by_second_release(bench, see, text="shipped")

    assert "something else seems to have moved" in see(orders((1050, "packed"), (1042, "shipped")))

    assert bench.store.doubts.get(see.task.id).candidates[0].place == "No. 1042"


@pytest.mark.parametrize("is_shifted", [False, True])
def test_an_ignored_position_never_hides_the_row_that_takes_it(bench, watch, is_shifted):
    see = watch(selector="#trip", ignore=["#trip p:nth-of-type(1)"], browser=False)
    stored_by_second_release(bench, see, text="Platform two")
    if not is_shifted:
        assert "unchanged" in see("<div id=trip><p>Updated 10:00<p>Platform two")
    said = see("<div id=trip><p>CANCELLED<p>Updated 10:05<p>Platform two")
    assert said.startswith("+ CANCELLED")
    assert ("Updated" in said) == is_shifted


def test_a_position_that_someone_typed_stays(bench, watch):
    see = watch(selector=STATUS)
    stored_by_second_release(bench, see, text="shipped")
    see(orders((1042, "shipped"), (1017, "arrived")))
    assert see(orders((1050, "packed"), (1042, "shipped"))) == "shipped → packed"
