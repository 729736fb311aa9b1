"""A watch that reads a number, and conditions."""

import pytest

from catcron import figures
from catcron.protocol.errors import CatcronError
from catcron.web import markup
from catcron.web.visible import text_of
from tests.support.pages import typed


def read(html, language=""):
    return figures.read(text_of(markup.parse(html).body), language).value


@pytest.mark.parametrize(
    ("html", "value"),
    [
        ("$1,299.00", 1299),
        ("1.299,00 €", 1299),
        ("1.299 €", 1299),
        ("1&nbsp;299,50&nbsp;zł", 1299.5),
        ("CHF 1’299.90", 1299.9),
        ("¥1,980", 1980),
        ("税込１，９８０円", 1980),
        ("1万2,000円", 12000),
        ("₹1,23,456", 123456),
        ("US$5", 5),
        ("USD12.50", 12.5),
        ("$.99", 0.99),
        ("$11<sup>99</sup>", 11.99),
        ("<sup>$</sup>1,299<sup>99</sup>", 1299.99),
        ("1.299<sup>95</sup> €", 1299.95),
        ("11€<sup>99</sup>", 11.99),
        ("<span>$</span><span>11</span><span>99</span>", 11.99),
        ("<i>$11.99</i> <b>$11<span>.</span><span class=a-fraction>99</span></b>", 11.99),
        ("$<!-- -->64<!-- -->.<!-- -->00", 64),
        ("<s>$64.00</s> $44.00", 44),
        ("<b style='text-decoration: line-through'>$64</b><b>$44</b> −31%", 44),
        ("Was $64, now $44. Save $20", 44),
        ("$44 ($20 off)", 44),
        ("4.5 stars, 12 reviews: $44", 44),
        ("Only 3 left", 3),
        ("−4.5 °C", -4.5),
        ("-$12.30", -12.3),
        ("12,5 %", 12.5),
        ("0.125", 0.125),
        ("1,024 downloads", 1024),
        ("1.2k stars", 1200),
        ("85 m²", 85),
        ("$0", 0),
    ],
)
def test_a_number_is_read_as_people_write_it(html, value):
    assert read(html) == value


@pytest.mark.parametrize(
    ("html", "language", "value"),
    [("1.299", "de", 1299), ("$1.299", "en-US", 1.299), ("1,799 €", "de", 1.799)],
)
def test_the_page_s_language_tells_a_fraction_from_thousands(html, language, value):
    assert read(html, language) == value


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("Sold out", "no current price"),
        ("<s>$64</s>", "no current price"),
        ("1.2.3", "no current price"),
        ("$64 $44", "several numbers"),
        ("$10–$20", "several numbers"),
        ("4 of 5", "several numbers"),
        ("1.299", "fraction or thousands"),
    ],
)
def test_no_number_or_an_ambiguous_one_is_an_error(html, cause):
    with pytest.raises(CatcronError, match=cause):
        read(html)


def test_only_a_new_value_that_meets_the_condition_is_told(watch):
    see = watch(selector="p", when={"below": 50}, **{"as": "number"})
    assert "does not meet the condition" in see("<p>$64.00")
    assert (see.run.status, see.run.data) == ("skipped", {"value": 64, "text": "$64.00"})
    assert see("<p><s>$64.00</s> $44.00") == "$64.00 → $44.00"
    assert see.run.data == {"value": 44, "text": "$44.00"}
    for _ in range(2):  # The second time, the page is not parsed.
        assert "unchanged" in see("<p>Now $44")
        assert see.run.data["value"] == 44
    assert "no current price" in see("<p>Back in 3 days")
    assert "does not meet" in see("<p>$50")
    assert see("<p>$44") == "$50 → $44"


@pytest.mark.parametrize(
    ("when", "pages", "told"),
    [
        ({"below": 50}, ["44", "43"], [True, True]),
        ({"above": 5, "below": 9}, ["5", "6", "9"], [False, True, False]),
        ({"changePercent": 10}, ["1.1", "0.99", "1", "1.2"], [False, True, False, True]),
        ({"changePercent": 10}, ["0", "1"], [False, True]),
        ({"contains": "IN stock"}, ["1 in  Stock", "2 ordered"], [True, False]),
        ({"lacks": "out", "below": 9}, ["5, sold out", "6", "10"], [False, True, False]),
    ],
)
def test_every_condition_must_hold_and_the_first_read_counts(watch, when, pages, told):
    see = watch(when=when, **{"as": "number"})
    assert [see(f"<p>{page}") and see.run.status == "success" for page in pages] == told


def test_a_condition_on_text_needs_no_number(watch):
    see = watch(when={"lacks": "sold out"})
    assert "does not meet" in see("<p>Sold out")
    assert see("<p>Buy") == "Sold out → Buy"


def test_a_number_in_json_or_xml_is_read(watch):
    see = watch(path="$.rate", **{"as": "number"})
    see(typed('{"rate": 1.299}', "application/json"))
    assert see.run.data["value"] == 1.299
    see = watch(selector="price", **{"as": "number"})
    see(typed('<a><price id="7">5.50</price></a>', "text/xml"))
    assert see.run.data["value"] == 5.5


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"when": {"below": 5}}, "watch.as: .* read as a number"),
        ({"when": {}}, "watch.when: give below"),
        ({"as": "number", "when": {"below": 5, "above": 9}}, "no number is below 5 and above 9"),
        ({"as": "price"}, "watch.as"),
        ({"path": "offers.price"}, "watch.path: .* not JSONPath"),
        ({"selector": "p", "target": {"pick": "p"}}, "only one of"),
        ({"target": {}}, "watch.target: give exactly one"),
        ({"target": {"pick": "p", "within": "Tea"}}, "need name"),
        ({"target": {"pick": "p["}}, "watch.target: .* not CSS"),
        ({"ignore": [{"pick": "p["}]}, "watch.ignore: .* not CSS"),
        ({"target": {"clues": {"version": 2}}}, "watch.target.clues.version"),
    ],
)
def test_a_watch_that_cannot_work_is_refused_by_its_field(watch, keys, cause):
    with pytest.raises(CatcronError, match=cause):
        watch(**keys)
