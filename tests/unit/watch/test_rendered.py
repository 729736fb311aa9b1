"""What Python makes of a rendered page: a click in it, and its failed requests."""

import pytest

from catcron.protocol.browser.tabs import FailedRequest, Load, ShownHtml
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.watch import CheckWatch, DescribePick, Rendered, WatchSource
from catcron.protocol.watch import Watch
from catcron.targets.scene import of_shown
from catcron.watch import jobs

URL = "https://www.shop.test/"


def shown(xhtml):
    return ShownHtml("Shop", URL, f"<body>{xhtml}</body>", False, 0)


def describe(xhtml, **more):
    """The attribute `it` marks the click, and `not` a click on what is to be ignored."""
    elements = list(enumerate(of_shown(shown(xhtml)).elements))
    (part,), ignored = (
        [n for n, it in elements if mark in it.attributes] for mark in ("it", "not")
    )
    return jobs.describe(DescribePick(shown(xhtml), part, ignored, **more), None)


ROWS = """<h1>Orders</h1><table id="orders"><tr><td>No. 1050</td><td>packed</td></tr>
<tr><td>No. 1042</td><td it="">sent</td></tr></table>"""


@pytest.mark.parametrize(
    ("page", "picks"),
    [
        ("<h1>Tea</h1><p><i>$</i><b it=''>11</b><sup>99</sup></p>", [("this", "number", "$11.99")]),
        ("<h1>Tea</h1><p it=''>Ships on 3 May 2027</p>", [("this", "text", "Ships on 3 May 2027")]),
        (
            "<table><tr><th>Price</th><td it=''>$5</td></tr><tr><th>V</th><td>1</td></tr></table>",
            [("this", "number", "$5")],
        ),
        (
            ROWS,
            [
                ("this", "text", "sent"),
                ("first", "text", "packed"),
                ("list", "items", "No. 1050 | packed\nNo. 1042 | sent"),
            ],
        ),
        (
            "<ul><li it=''>$9</li><li>$8</li></ul>",
            [("first", "number", "$9"), ("list", "items", "$9\n$8")],
        ),
        (
            "<p id='a' it=''><div>Built by</div><div>a script</div></p>",
            [("this", "items", "Built by\na script")],
        ),
    ],
    ids=["price in pieces", "date", "fact", "row", "nameless row", "nesting that HTML forbids"],
)
def test_a_click_is_offered_as_what_it_may_mean(page, picks):
    assert [(it.meaning, it.ways[0], it.text) for it in describe(page).picks] == picks


def test_whichever_is_first_is_css_with_no_row_s_position():
    first = describe(ROWS).picks[1]
    assert first.target.selector == "#orders > tr:has(> td) > td:nth-of-type(2)"


def test_picking_again_offers_only_what_the_watch_can_read():
    assert [it.meaning for it in describe(ROWS, read_as="items").picks] == ["list"]
    assert [it.meaning for it in describe(ROWS, read_as="text").picks] == ["this", "first"]


def test_one_click_covers_the_age_of_every_row():
    rows = "<li><b>Tea</b> <i not=''>5 minutes ago</i></li><li><b>Pot</b> <i>a day ago</i></li>"
    proposal = describe(f"<ul it=''>{rows}</ul>")
    assert (proposal.picks[0].text, proposal.covered) == ("Tea\nPot", [[4, 7]])


def test_a_frame_from_another_host_is_refused():
    with pytest.raises(CatcronError, match=r"watch https://other\.test/seats itself"):
        describe("<p>Seats</p><x-iframe it='' src='https://other.test/seats'></x-iframe>")


def check(baseline, text, *failures):
    load = Load([FailedRequest(*each) for each in failures])
    source = WatchSource(Watch(URL), Rendered(load, shown(f"<p>{text}</p>")), [], [])
    return jobs.check(CheckWatch(source, baseline, 0, True), None)


GUEST, TRACKER = ("https://www.shop.test/me", 401), ("https://stats.test/hit", 503)


@pytest.mark.parametrize(
    ("text", "failure", "cause"),
    [
        (
            "Nothing to show",
            ("https://api.shop.test/seats?key=1", 503),
            "seats?key=… answered HTTP 503",
        ),
        ("Nothing to show", ("https://api.shop.test/seats", 401), "login is missing"),
        ("Could not load the seats", ("https://cloud.test/seats", 0), "did not answer"),
        ("11 seats", TRACKER, None),
        ("11 seats", GUEST, None),
    ],
    ids=["down", "signed out", "another site's data", "a tracker", "as usual"],
)
def test_a_change_that_comes_with_a_new_failure_of_the_page_s_data_is_an_error(
    text, failure, cause
):
    found = check(check(None, "12 seats", GUEST).baseline, text, failure)
    assert cause in str(found.failure.message) if cause else found.news
    assert bool(found.baseline) != bool(cause)


def test_a_panel_that_says_it_failed_does_not_become_the_first_baseline():
    assert check(
        None, "Something went wrong", ("https://www.shop.test/api", 503)
    ).failure.is_transient
