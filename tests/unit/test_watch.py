"""Watches that fetch, against a site on loopback."""

import hashlib
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catcron.protocol.errors import CatcronError
from catcron.watch.baseline import TRUST_MS
from catcron.watch.diff import Diff, by_words
from catcron.web import markup
from tests.support.model import refuse
from tests.support.site import Reply

SIGN_IN = "<title>Acme</title><form>Name <input> Password <input type=password></form>"
ARTICLE = "<p>The harbour ferry runs every twenty minutes from six, and hourly after nine at night."


@pytest.fixture
def bench(bench):
    bench.set(allow_private_hosts=["127.0.0.1"])
    return bench


@pytest.fixture
def watch(bench, site):
    """Gives a function that serves a page, runs a notice task, and returns what the run says."""

    def watch(**options):
        task = bench.create(mode="notice", watch={"url": site.url(), **options})

        def see(page):
            site.pages["/"] = page
            run = bench.run(task)
            return run.error or run.result.removesuffix(f"\n{site.url()}")

        return see

    return watch


def typed(body, kind, **headers):
    return Reply(body, headers={"Content-Type": kind, **headers})


def rss(*titles, head="", encoding="utf-8"):
    items = [f"<item><title><![CDATA[{t}]]></title><link>/{len(t)}</link></item>" for t in titles]
    xml = f'<?xml version="1.0" encoding="{encoding}"?><rss><channel>{head}{"".join(items)}'
    return typed(f"{xml}</channel></rss>".encode(encoding), "text/xml")


def watched_report(model):
    return model.requests[-1]["messages"][-1]["content"][-1]["text"]


def test_an_unchanged_page_costs_nothing_and_a_changed_one_gives_its_difference(bench, model, site):
    task = bench.create(watch={"url": site.url(), "selector": "#price"}, notify=True)
    site.pages["/"] = "<p>ad 1<div id=price><a href='?t=1'>Tea</a><p>5 yen</div>"
    assert bench.run(task).status == "success"
    assert "Tea\n5 yen" in watched_report(model)

    site.pages["/"] = "<p>ad 2<div id=price><a href='?t=2'> Tea</a><p><b>5</b>  yen</div>"
    unchanged = bench.run(task)
    assert (unchanged.status, unchanged.usage.total, len(model.requests)) == ("skipped", 0, 1)

    site.pages["/"] = "<div id=price>Tea<p>6 yen</div>"
    assert bench.run(task).status == "success"
    assert " Tea\n-5 yen\n+6 yen\n</untrusted>" in watched_report(model)


def test_a_change_is_reported_again_if_its_run_failed(bench, model, site):
    task = bench.create(watch={"url": site.url()})
    bench.run(task)
    site.pages["/"] = "<p>moved"
    model.script(refuse(401))

    assert [bench.run(task).status for _ in range(3)] == ["error", "success", "skipped"]
    assert "-home\n+moved" in watched_report(model)


def test_the_cells_of_a_watched_row_are_kept_apart(bench, site):
    task = bench.create(watch={"url": site.url(), "selector": "tr"})
    for row in ("<td>1<td>23", "<td>12<td>3"):
        site.pages["/"] = f"<table><tr>{row}</table>"
        assert bench.run(task).status == "success"


@pytest.mark.parametrize(
    ("page", "selector", "cause"),
    [
        ("<p>redesigned", "#price", "“#price” matches nothing"),
        ("<p>text", "p:bogus", "is not CSS"),
        ("<script>draw()</script>", None, "no text"),
        (Reply("", 404), None, "HTTP 404"),
        (typed("long " * 101_000, "text/plain"), None, "give a selector"),
    ],
    ids=["no match", "bad selector", "blank", "404", "too long"],
)
def test_a_watch_that_cannot_see_is_an_error(bench, model, site, page, selector, cause):
    site.pages["/"] = page

    run = bench.run(watch={"url": site.url(), "selector": selector})

    assert (run.status, bench.outcome.excused, model.requests) == ("error", False, [])
    assert run.error.startswith("watch: ")
    assert cause in run.error


def test_a_watch_waits_for_the_network_and_is_excused_without_it(bench, site):
    site.close()
    assert "cannot reach" in bench.run(watch={"url": site.url()}).error
    assert bench.sleeps
    assert bench.outcome.excused


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("Windows-31J", "cp932", "空席 △"),
        ("Shift_JIS", "cp932", "①髙橋"),
        ("gb2312", "gbk", "王喆"),
        ("iso-8859-1", "cp1252", "5 €"),
    ],
)
def test_letters_are_those_that_a_browser_would_show(watch, label, codec, text):
    see = watch()
    assert "baseline" in see("<p>-")
    assert see(typed(f"<p>{text}".encode(codec), f"text/html; charset={label}")) == f"- → {text}"


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("<table><tr><td>○<td><td>x</table>", "<table><tr><td><td>○<td>x</table>"),
        ("<p>Seats <img alt=free>", "<p>Seats <img alt=full>"),
        ("<p>Tea <input type=submit value=Buy>", "<p>Tea <input type=submit value='Sold out'>"),
        ("<p>Tea <b hidden>sold out</b>", "<p>Tea <b>sold out</b>"),
        ("<svg><text>1</text></svg>", "<svg><text>2</text></svg>"),
        (Reply("<p>空席 ○".encode("cp932")), Reply("<p>空席 △".encode("cp932"))),
    ],
    ids=["cells", "image", "button", "hidden", "svg", "mislabelled"],
)
def test_what_looks_different_is_a_change(watch, before, now):
    see = watch()
    see(before)
    assert "unchanged" not in see(now)
    assert "unchanged" in see(now)


@pytest.mark.parametrize(
    ("selector", "page"),
    [("meta", "<meta content='{}'>"), ("script", "<script>{}</script>"), ("title", "<title>{}")],
)
def test_a_selected_element_that_is_never_shown_gives_its_data(watch, selector, page):
    see = watch(selector=selector)
    see(page.format(5))
    assert see(page.format(6)) == "5 → 6"


def test_ignored_parts_do_not_count_and_cannot_cover_everything(watch):
    see = watch(selector="main", ignore=["main > p:first-child", "p:nth-child(2) time"])
    see("<main><p>ad 1<p><time>9:00</time> 5 yen")
    assert "unchanged" in see("<main><p>ad 2<p><time>9:01</time> 5 yen")
    assert see("<main><p>ad 3<p><time>9:02</time> 6 yen") == "5 yen → 6 yen"
    assert "covers all" in watch(selector="p", ignore=["main"])("<main><p>5 yen")


def test_a_feed_reports_each_new_entry_once_with_its_link(watch, site):
    see = watch()
    see(rss("a", "bb", head="<lastBuildDate>Mon</lastBuildDate>"))
    assert "unchanged" in see(rss("bb", head="<lastBuildDate>Tue</lastBuildDate>"))
    assert see(rss("新着あり", "a", "bb", encoding="euc-jp")) == f"新着あり\n{site.url('/4')}"
    assert "no longer gives a feed" in see("<p>Moved")
    assert "unchanged" in see(rss("新着あり"))


@pytest.mark.parametrize(("selector", "gist"), [("title", "a<b → 日本"), ("link", "/3 → /2")])
def test_a_selector_reads_a_feed_as_xml(watch, selector, gist):
    see = watch(selector=f"item > {selector}")
    see(rss("a<b"))
    assert see(rss("日本", encoding="shift_jis")) == gist


@pytest.mark.parametrize(
    "xml",
    [
        "<shop><Item><code>A1</code><price>{}</price></Item></shop>",
        '<!DOCTYPE a SYSTEM "a.dtd"><a><item>Tea&nbsp;<link/><p>{}</p></item></a>',
        "<shop><item><name>Tea & cake</name><price>{}</price></item>",
    ],
    ids=["names that HTML has", "an entity of a DTD", "not well-formed"],
)
def test_all_of_a_selected_xml_element_is_watched(watch, xml):
    see = watch(selector="item")
    see(typed(xml.format(5), "text/xml"))
    assert see(typed(xml.format(6), "text/xml")) == "5 → 6"


@pytest.mark.parametrize("label", ["utf-8", "euc-jp"])
def test_undecodable_bytes_count_only_in_the_watched_part(watch, label):
    def page(advert, seat):
        body = b"<p>" + advert + b"<p id=seat title='" + advert + b"'>Seat " + seat
        return typed(body, f"text/html; charset={label}")

    see = watch(selector="#seat")
    see(page(b"\x81", b"\x81"))
    assert "unchanged" in see(page(b"\x82", b"\x81"))
    assert "does not encode properly" in see(page(b"\x82", b"\x82"))
    assert see(page(b"\x82", b"free")) == "Seat \ufffd → Seat free"


@pytest.mark.parametrize(
    ("page", "selector", "cause"),
    [
        (Reply(status=302, headers={"Location": "/door"}), None, "login is missing"),
        (Reply(status=302, headers={"Location": "/door"}), "#sum", "login is missing"),
        (Reply(status=302, headers={"Location": "/login?next=/"}), "p", "login is missing"),
        (Reply("", 401), None, "login is missing"),
        (f"<main id=sum>{SIGN_IN}</main>", "#sum", "login is missing"),
        (f"<p>{'Our terms. ' * 50}{SIGN_IN}", None, "login is missing"),
        ("<title>Just a moment...</title><p>Wait", None, "robots"),
        (Reply("<p>Please verify you are a human", 403), "#sum", "robots"),
        (Reply("<p>Wait", 503, {"cf-mitigated": "challenge"}), None, "robots"),
        ("<p id=sum>Loading…", "#sum", "JavaScript"),
    ],
)
def test_a_wall_is_an_error_and_the_baseline_is_kept(watch, site, page, selector, cause):
    site.pages |= {"/door": SIGN_IN, "/login": "<p>Your mail address? <input>"}
    see = watch(selector=selector)
    see("<p id=sum>5 yen")
    assert cause in see(page)
    assert see("<p id=sum>6 yen") == "5 yen → 6 yen"


def test_a_public_page_with_a_sign_in_box_is_watched(watch, site):
    moved, see = Reply(status=301, headers={"Location": "/login-tips"}), watch()
    site.pages["/login-tips"] = f"{SIGN_IN}{ARTICLE}<p>5 yen"
    assert "baseline" in see(moved)
    site.pages["/login-tips"] = f"{SIGN_IN}{ARTICLE}<p>6 yen"
    assert see(moved) == "5 yen → 6 yen"


def test_a_page_that_is_the_same_is_neither_sent_nor_parsed(watch, bench, site, monkeypatch):
    validators = {"ETag": '"one"', "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
    page, see = Reply("<p>5 yen", headers=validators), watch()
    see(page)
    with monkeypatch.context() as patch:
        patch.setattr(markup, "parse", None)
        assert "unchanged" in see(Reply(status=304))
        assert "unchanged" in see(page)
    asked = site.visits[-1].headers
    assert [asked["if-none-match"], asked["if-modified-since"]] == list(validators.values())

    bench.clock.time += TRUST_MS
    assert see(Reply("<p>6 yen", headers=validators)) == "5 yen → 6 yen"
    assert "if-none-match" not in site.visits[-1].headers


def test_a_time_that_may_hide_a_second_change_is_not_sent_back(watch, site):
    see = watch()
    for _ in range(2):
        see(Reply("<p>5 yen", headers={"Last-Modified": "Fri, 01 Jan 2100 00:00:00 GMT"}))
    assert "if-modified-since" not in site.visits[-1].headers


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


@pytest.mark.parametrize(
    "selector", ["##[", "p[", "a >", " ", "//div", "a::text", "a:contains(x)", "a,", "(" * 900]
)
def test_what_is_not_css_is_refused_at_once(bench, site, selector):
    for option, value in (("selector", selector), ("ignore", [selector])):
        with pytest.raises(CatcronError, match=f"watch.{option}: .* is not CSS"):
            bench.create(watch={"url": site.url(), option: value})


def test_all_of_css_is_accepted(bench, site):
    selectors = [
        *("*", "#価格", r"#\31 a", r".md\:flex", r"dc\:creator", "a>b+c~d , e", "p:lang(ja)"),
        *(
            "a[href$='(1).pdf' i]",
            "[data-x=a-b]",
            "li:nth-child(2n + 1 of .a)",
            ":not(:has(> a, b))",
        ),
    ]
    assert bench.create(watch={"url": site.url(), "ignore": selectors}).watch.ignore == selectors


def marked(pieces):
    forms = {"same": "{}", "removed": "[-{}]", "added": "[+{}]"}
    return "".join(forms[piece.kind].format(piece.text) for piece in pieces)


@pytest.mark.parametrize(
    ("before", "now", "shown"),
    [
        (
            "Tea costs 1,250.00 today",
            "Tea costs 1,290.00 today",
            "Tea costs [-1,250.00][+1,290.00] today",
        ),
        ("本日の空席は○です", "本日の空席は△です", "本日の空席は[-○][+△]です"),
        ("订单已付款，请等待", "订单已发货，请等待", "订单已[-付款][+发货]，请等待"),
    ],
)
def test_the_diff_marks_words_also_where_there_are_no_spaces(before, now, shown):
    assert marked(by_words(before, now)) == shown


texts = st.lists(st.sampled_from(["a", "b ", "猫", "12", "\n", "c\n"]), max_size=300).map("".join)


@given(texts, texts)
def test_both_texts_can_be_read_back_from_a_diff(before, now):
    pieces = list(by_words(before, now))
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == before
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == now

    lines, shift = before.splitlines(), 0
    for start, body in re.findall(r"@@ -(\d+),.*((?:\n[ +-].*)*)", Diff(before, now).unified()):
        old, new = ([row[1:] for row in body.split("\n")[1:] if row[0] != not_] for not_ in "+-")
        at = int(start) - 1 + shift
        assert lines[at : at + len(old)] == old
        lines[at : at + len(old)] = new
        shift += len(new) - len(old)
    assert lines == now.splitlines()


def test_a_long_list_in_which_every_price_changes_keeps_its_words_apart(watch, bench):
    def prices(rise):
        rows = (f"<p>Item {n}<p>In stock<p>{(n * 37) % 900 + rise} yen" for n in range(5000))
        return "".join(rows)

    see = watch()
    see(prices(1000))
    gist = see(prices(2000))
    assert gist.startswith("1000 yen → 2000 yen\n1037 yen → 2037 yen\n")
    assert gist.endswith("… and 4,980 more")
