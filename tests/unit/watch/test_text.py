"""Watches that fetch, against a site on loopback."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catcron.protocol.errors import CatcronError
from catcron.watch.baseline import TRUST_MS
from catcron.watch.diff import Diff, by_words
from catcron.web import markup
from tests.support.model import refuse
from tests.support.pages import pdf, rss, typed, watched_report
from tests.support.site import Reply

SIGN_IN = "<title>Acme</title><form>Name <input> Password <input type=password></form>"
ARTICLE = "<p>The harbour ferry runs every twenty minutes from six, and hourly after nine at night."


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
        ("<button disabled>Buy</button>", "<button>Buy</button>"),
        ("<p>$64", "<p><s>$64</s>"),
        (
            "<style>.a{}</style><p class=b>$64",
            "<style>.b{text-decoration:line-through}</style><p class=b>$64",
        ),
        ("<svg><text>1</text></svg>", "<svg><text>2</text></svg>"),
        (Reply("<p>空席 ○".encode("cp932")), Reply("<p>空席 △".encode("cp932"))),
    ],
    ids=[
        "cells",
        "image",
        "button",
        "hidden",
        "disabled",
        "struck",
        "struck by a rule",
        "svg",
        "mislabelled",
    ],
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


def test_letters_of_no_width_are_no_change(watch):
    see = watch()
    see("<p>Tee&shy;kanne")
    assert "unchanged" in see("<p>Teekan\u200bne")


def test_each_change_in_a_long_paragraph_is_told(watch):
    page = f"<p>It leaves at {{}}. {'The crossing is calm in summer. ' * 9}Tickets cost {{}} yen."
    see = watch()
    see(page.format("nine", 500))
    assert see(page.format("ten", 600)).splitlines() == [
        "It leaves at nine. The crossing is calm in sum… → "
        "It leaves at ten. The crossing is calm in sum…",
        "… calm in summer. Tickets cost 500 yen. → … calm in summer. Tickets cost 600 yen.",
    ]


def test_a_part_that_react_streams_late_is_read_in_its_place(watch):
    page = """<main><!--$?--><template id="B:0"></template><p>…<!--$--><i>wait</i><!--/$--></p>
      <!--/$--> each</main><div hidden id="S:0"><b>{}</b> <template id="P:1"></template></div>
      <div hidden id="S:1">yen</div>"""
    see = watch(selector="main")
    see(page.format(5))
    assert see(page.format(6)) == "5 yen each → 6 yen each"


def test_a_stub_that_sends_the_browser_on_is_followed(watch, site):
    stub, see = "<meta http-equiv=Refresh content='0; URL=/new'><p>Moved", watch()
    site.pages["/new"] = "<meta http-equiv=refresh content=5><p>5 yen"
    see(stub)
    site.pages["/new"] = "<meta http-equiv=refresh content='900; url=/logout'><p>6 yen"
    assert see(stub) == "5 yen → 6 yen"
    assert "private address" in see(
        f"<meta http-equiv=refresh content='0;url={site.url(host='localhost')}'>"
    )


def test_a_reply_of_no_bytes_is_an_error_and_not_two_changes(watch):
    see = watch(selector="body")
    see("<p>5 yen")
    assert "nothing at all" in see("")
    assert "unchanged" in see("<p>5 yen")


def test_a_frame_is_refused_with_the_address_to_watch(watch):
    for selector in ("iframe", "#seats"):
        said = watch(selector=selector)("<div id=seats><iframe src=//other.test/a></iframe></div>")
        assert "watch http://other.test/a itself" in said


def test_the_attributes_of_xml_count(watch):
    see = watch(selector="rate")
    see(typed('<rates><rate of="USD" value="1"/></rates>', "text/xml"))
    assert "unchanged" in see(typed('<rates><rate value="1" of="USD" /></rates>', "text/xml"))
    assert (
        see(typed('<rates><rate of="USD" value="2"/></rates>', "text/xml"))
        == "@value: 1 → @value: 2"
    )


def test_json_is_compared_as_data(watch):
    see = watch()
    see(typed('{"at":1,"tea":{"price":5.0,"stock":9}}', "application/json"))
    assert "unchanged" in see(typed('{"tea": {"stock": 9, "price": 5}, "at": 1}', "text/plain"))
    said = see(typed('{"at":2,"tea":{"price":5,"stock":0}}', "application/json"))
    assert said == '"at": 1, → "at": 2,\n"stock": 9 → "stock": 0'


def test_a_path_takes_a_part_of_json(watch):
    see = watch(path="$.teas[?@.name=='Sencha'].stock")
    see(typed('{"at":1,"teas":[{"name":"Sencha","stock":9}]}', "application/json"))
    page = '{"at":2,"teas":[{"name":"Oolong","stock":1},{"name":"Sencha","stock":%d}]}'
    assert "unchanged" in see(typed(page % 9, "application/json"))
    assert see(typed(page % 8, "application/json")) == "9 → 8"
    assert "matches nothing" in see(typed('{"error":"busy"}', "application/json"))
    assert "did not answer with JSON" in see("<p>Back soon")
    assert "login is missing" in see(SIGN_IN)


@pytest.mark.parametrize(
    "serve", [pdf, lambda text: typed(text, "application/octet-stream")], ids=["PDF", "YAML"]
)
def test_a_file_is_watched_as_its_text(watch, serve):
    see = watch()
    see(serve("price: 5"))
    assert see(serve("price: 6")) == "price: 5 → price: 6"


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (pdf(""), "PDF with no text"),
        (typed("%PDF-1.4 cut sh", "application/pdf"), "PDF that cannot be read"),
        (typed(b"PK\x03\x04\x00", "application/octet-stream"), "is not text"),
    ],
    ids=["scan", "damaged", "archive"],
)
def test_a_file_with_no_text_is_an_error(watch, page, cause):
    assert cause in watch()(page)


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
        "<shop><item><code>Tea & cake</code><price>{}</price></item>",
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
