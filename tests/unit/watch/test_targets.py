"""Knowing a thing again. In each page here, the attribute `it` marks the thing."""

import random

import msgspec
import pytest

from catcron.protocol.targets import Clues
from catcron.targets import clues, css, matching, words
from catcron.targets.page import Page
from catcron.tasks.callers import USER
from catcron.web import markup


def page_of(html):
    tree = markup.parse_page(html)
    page = Page(tree.body, "https://shop.test/", markup.title_of(tree))
    marked = tree.css_first("[it]")
    return page, marked and page.thing_at(marked)


def verdict(before, after, is_control=False):
    noted = clues.describe(*page_of(before), is_control)
    page, right = page_of(after)
    found = matching.find(page, [msgspec.json.decode(msgspec.json.encode(noted), type=Clues)])
    return "stops" if found is None else "finds" if found is right else page.text(found)


def shop(price, badge="", build="gQTMVP"):
    return f"""<title>Kettle</title><div class=a{build}><h1>Kettle</h1>{badge}
      <div class=b{build}>{price}</div><div class=c{build}><span>4.5</span> <i>120 reviews</i></div>
      <p>Delivery from $4.99</p><h2>Also bought</h2>
      <div><a href=/pot>Pot</a><span class={build}>$20.00</span></div>
      <div><a href=/cup>Cup</a><span class={build}>$8.00</span></div></div>"""


PRICE = shop("<span class=gQTMVP it>$64.00</span>")
BADGE = "<div class=bgQTMVP><span>Best seller</span></div>"


@pytest.mark.parametrize(
    ("after", "outcome"),
    [
        (shop("<s><span class=gQTMVP>$64.00</span></s><span it>$44.00</span>"), "finds"),
        (shop("<b it>$44.00</b> <span class='gQTMVP line-through'>$64.00</span>"), "finds"),
        (shop("<span class=gQTMVP it>$44.00</span>", BADGE), "finds"),
        (shop("<strong it><i>$</i>44<sup>00</sup></strong>", BADGE, build="kXjqPz"), "finds"),
        (shop("<span class=gQTMVP>$64.00</span><span class=x>$44.00</span>"), "stops"),
        (shop(""), "stops"),
        (PRICE.replace("Kettle", "Garden hose"), "stops"),
    ],
    ids=["sale", "sale first", "badge", "restyled", "unseen strike", "gone", "another product"],
)
def test_a_price_with_no_name(after, outcome):
    assert verdict(PRICE, after) == outcome


def test_a_price_that_was_picked_in_a_sale_is_found_after_it():
    sale = shop("<s>$64.00</s><span class=sale it>$44.00</span>")
    assert verdict(sale, PRICE) == "finds"


LAYOUTS = {
    "table": ("<table><tr><th>Order<th>Item<th>Status{}</table>", "<tr><td>{}<td>{}<td{}>{}"),
    "list": ("<ul>{}</ul>", "<li><b>No. {}</b> <span>{}</span> <em class=status{}>{}</em>"),
    "cards": (
        "<div>{}</div>",
        "<div class=card><h3>Order {}</h3><p>{}</p><p>Status: <b{}>{}</b></p></div>",
    ),
    "grid": (
        "<div role=table><div role=row><b role=columnheader>Order</b><b role=columnheader>Item</b>"
        "<b role=columnheader>Status</b></div>{}</div>",
        "<div role=row><i role=cell>{}</i><i role=cell>{}</i><i role=cell{}>{}</i></div>",
    ),
    "links": ("<ul>{}</ul>", "<li><a href=/orders/{}>{}</a> <em class=status{}>{}</em>"),
}


def orders(layout, rows, wanted=1042):
    whole, row = LAYOUTS[layout]
    made = (row.format(n, item, " it" * (n == wanted), status) for n, item, status in rows)
    return f"<h1>Your orders</h1>{whole.format(''.join(made))}"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_row_is_never_known_by_its_position(layout):
    chance = random.Random(layout)

    def some(*more):
        numbers = [*chance.sample(range(1043, 1060), chance.randint(0, 4)), *more]
        chance.shuffle(numbers)
        items = ("Kettle" if n % 2 == 0 else f"Tea {chr(n - 970)}" for n in numbers)
        states = (chance.choice(["packed", "shipped", "arrived"]) for _ in numbers)
        return orders(layout, list(zip(numbers, items, states, strict=True)))

    for _ in range(40):
        before = some(1042)
        assert (verdict(before, some(1042)), verdict(before, some())) == ("finds", "stops"), before


def test_a_row_is_found_when_a_table_becomes_cards():
    rows = [(1050, "Pot", "packed"), (1042, "Kettle", "shipped")]
    card = "<div class=c><b>{}</b><p>{}</p><dl><dt>Status<dd{}>{}</dl></div>"
    cards = "".join(card.format(n, item, " it" * (n == 1042), state) for n, item, state in rows)
    assert verdict(orders("table", rows), f"<h1>Your orders</h1>{cards}") == "finds"


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ("<dl><dt>Due<dd>May<dt>Sum<dd it>5</dl>", "<p>Tax: <b>1</b><p>Sum: <b it>6</b>", "finds"),
        ("<p>Price: <b it>$5</b>", "<p>Price: <i>Sale</i> <b it>$4</b>", "finds"),
        ("<p>Price: <b class=v it>$5</b>", "<p>Shipping: <b class=v>$4</b>", "stops"),
        (
            "<p><a><b it>3</b> Issues</a><a><b>3</b> Forks</a>",
            "<a>Forks <i>4</i></a><a>Issue <i it>1</i></a>",
            "finds",
        ),
        (
            "<p class=_price_1x2y3_12 it>Low<p>A<p>B",
            "<p>A<p class=_price_9z8y7_40 it>High<p>B",
            "finds",
        ),
        (
            "<h2>Stock</h2><p it>Plenty<p>Ships soon",
            "<h2>Stock</h2><p it>None<p>Ships soon",
            "finds",
        ),
        ("<h2>Stock</h2><p it>Plenty<p>Ships soon", "<h2>Stock</h2><p>Ships soon", "stops"),
        (
            "<h2>Stock</h2><p it>Plenty<p>Ships soon",
            "<h2>Stock</h2><p>Sale!<p>Plenty<p>Ships soon",
            "stops",
        ),
        (
            "<table><tr><th><th>Basic<th>Pro<tr><th>Price<td>$5<td it>$9</table>",
            "<table><tr><th><th>Basic<th>Plus<th>Pro<tr><th>Price<td>$5<td>$7<td it>$9</table>",
            "finds",
        ),
    ],
    ids=[
        *("label", "badge after its label", "another label", "caption", "stem"),
        *("neighbours", "neighbour moves up", "something comes between", "column"),
    ],
)
def test_a_value_is_known_by_what_is_around_it(before, after, outcome):
    assert verdict(before, after) == outcome


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        (
            "<a href=# it>Log out</a><a href=/>Home</a>",
            "<form><button it>LOG OUT</button></form>",
            "finds",
        ),
        ("<a href=/in it>Inbox (3)</a>", "<a href=/mail it>Inbox (12)</a>", "finds"),
        ("<button id=follow it>Follow</button>", "<button id=follow>Unfollow</button>", "stops"),
        (
            "<button it>Save</button>",
            "<p><button>Save</button></p><p><button>Save</button>",
            "stops",
        ),
        ("<label>Mail <input name=mail it></label>", "<input name=q><input name=mail it>", "finds"),
        (
            "<ul><li>Kettle <button it>Renew</button><li>Pot <i>paid</i></ul>",
            "<ul><li>Kettle <i>paid</i><li>Pot <button>Renew</button></ul>",
            "stops",
        ),
    ],
    ids=["link to button", "count", "toggled", "twins", "field", "another row's"],
)
def test_a_control_is_known_by_its_own_words(before, after, outcome):
    assert verdict(before, after, is_control=True) == outcome


def test_a_lone_card_is_not_taken_for_the_one_that_replaces_it():
    card = "<h1>Loans</h1><div><h3>{}</h3><p>Due: <b{}>May</b></p><button>Renew</button></div>"
    assert verdict(card.format("Kettle", " it"), card.format("Ladder", "")) == "stops"


def test_a_product_is_not_taken_for_the_one_that_replaces_it():
    page = "<title>{0} | The Little Kitchen Shop</title><h1>{0}</h1><p id=price it>$5"
    assert verdict(page.format("Kettle"), page.format("Kettle, 2 l")) == "finds"
    assert verdict(page.format("Kettle"), page.format("Garden hose")) == "stops"


def test_a_card_that_has_lost_its_value_does_not_lend_its_neighbour_s():
    card = "<div class=c><b>{}</b>{}</div>"
    pot = card.format("Pot", "<i class=v>$9</i>")
    before = f"<main>{card.format('Kettle', '<i class=v it>$5</i>')}{pot}</main>"
    assert verdict(before, f"<main>{card.format('Kettle', '')}{pot}</main>") == "stops"


def test_a_record_is_not_taken_from_another_list_or_another_column():
    row = "<tr><td><a href=/u/{0}>{0}</a><td>{1}<td{2}>May"
    table = "<h2>{}</h2><table><tr><th>Name<th>Level<th>Seen{}</table>".format
    admin, editor = row.format("admin", "Admin", " it"), row.format("editor", "Editor", "")
    locked = table("Locked", admin.replace(" it", ""))
    before = table("Active", admin + editor) + locked
    assert verdict(before, table("Active users", editor + admin) + locked) == "finds"
    assert verdict(before, table("Active", editor) + locked) == "stops"
    assert verdict(before, table("Active", row.format("editor", "Admin", ""))) == "stops"


@pytest.mark.parametrize(
    ("column", "outcome"),
    [("Views", "finds"), ("Clicks", "stops"), ("All views this week", "stops")],
)
def test_a_caption_may_lose_words_but_not_change_its_meaning(column, outcome):
    table = (
        "<table><tr><th>Page<th>{}<th>Rank<tr><td>Home<td it>5<td>1<tr><td>Shop<td>3<td>2</table>"
    )
    assert verdict(table.format("Views this week"), table.format(column)) == outcome


def test_a_menu_s_item_is_found_outside_its_list():
    before = "<ul><li><button it>Save</button> <a href=/drop>Discard</a><li><b>Draft</b></ul>"
    assert verdict(before, "<footer><button it>Save</button></footer>", is_control=True) == "finds"


def test_a_box_is_not_taken_for_what_was_once_all_that_it_held(watch):
    see, alert = watch(target={"pick": "#alerts"}), "<p class=alert>Closed at 5</p>"
    see(f"<div id=alerts>{alert}</div>")
    assert see(f"<div id=alerts>{alert}<p>Storm</p></div>") == "+ Storm"


def test_a_table_of_facts_with_two_to_a_row_has_labels():
    table = "<table><tr><th>Due<td>3 May<th>Priority<td it>Low<tr><th>Owner<td>-<th>Type<td>Bug"
    grid = "<div><small>Type</small><p>Bug</div><div><small>Priority</small><p it>High</div>"
    assert verdict(table, grid) == "finds"


def test_an_icon_is_not_taken_for_another():
    row = "<ul><li><h3>Kettle</h3>{}<li><h3>Pot</h3></ul>".format
    edit, more = (
        f"<button class=btn{it}</i></button>"
        for it in (" it><i class='fa fa-edit'>", "><i class='fa fa-bin'>")
    )
    assert verdict(row(edit), row(more), is_control=True) == "stops"


def test_a_list_under_another_heading_is_another_list():
    items = "".join(f"<li>Item {letter}" for letter in "abcde")
    assert (
        verdict(f"<h2>News</h2><ul it>{items}</ul>", f"<h2>Links</h2><ul>{items}</ul>") == "stops"
    )


def test_a_twin_is_not_chosen_for_being_the_last():
    assert verdict("<p>Sum: <b it>1</b>", "<p>Sum: <b>2</b><p>Sum: <b>3</b>") == "stops"


def test_a_row_s_count_is_not_its_name():
    table = "<table><tr><th>Fails<th>Path<th>Last{}</table>"
    before = table.format("<tr><td>9<td>/cart<td it>503<tr><td>4<td>/home<td>404")
    after = table.format("<tr><td>12<td>/cart<td it>500<tr><td>9<td>/home<td>404")
    assert verdict(before, after) == "finds"


def test_a_row_that_has_only_its_position_is_not_remembered():
    assert clues.describe(*page_of("<h1>Bids</h1><ul><li it>$9<li>$8<li>$7</ul>")) is None


def test_a_watched_value_s_own_text_is_not_noted():
    noted = clues.describe(*page_of("<p>Status: <a href=# it>Shipped</a>"))
    assert "shipped" not in str(noted).lower()


def test_generated_names_do_not_pass_for_written_ones():
    chance, letters = random.Random(1), "abcdefghijklmnopqrstuvwxyz"
    hashes = ["".join(chance.choices(letters + letters.upper(), k=6)) for _ in range(2000)]
    assert sum(map(words.is_written, hashes)) < 0.06 * len(hashes)
    assert all(map(words.is_written, ["price", "salePrice", "product-card__title", "qty", "価格"]))


def test_css_for_a_place_uses_the_stems_of_built_names():
    page, thing = page_of("<p class=gQTMVP><b class='mt-2 _price_1x2y3_12' it>5</b><b>6</b>")
    assert css.exactly(page.top.node, thing.node) == '[class*="_price_"]'


def test_a_picked_row_is_followed_and_an_edit_does_not_pick_anew(watch, bench):
    see = watch(target={"pick": "tr:nth-child(2) > :last-child"})
    see(orders("table", [(1042, "Kettle", "shipped")]))
    both = [(1050, "Pot", "packed"), (1042, "Kettle", "shipped")]
    assert "unchanged" in see(orders("table", both))

    edited = msgspec.to_builtins(see.task.watch) | {"when": {"lacks": "x"}}
    bench.catalog.update(USER, see.task.id, {"watch": edited})

    assert see(orders("table", both)) == "shipped"


def test_a_lost_part_stops_the_watch_with_candidates_and_keeps_its_baseline(watch, bench):
    see = watch(target={"pick": "b"})
    see("<p>Price: <b>$64</b><p>Weight: <b>1 kg</b>")
    redesigned = "<dl><dt>Mass<dd>1 kg<dt>You pay<dd>$44<dt>Postage<dd>$3</dl>"
    assert "“Price” was not found for certain" in see(redesigned)
    candidates = bench.store.doubts.get(see.task.id).candidates
    (right,) = [each for each in candidates if each.text == "$44"]
    assert (len(candidates), right.place) == (5, "You pay")

    mended = msgspec.structs.replace(see.task.watch, target=right.target)
    bench.catalog.repoint_watch(USER, see.task.id, mended)

    assert see(redesigned) == "$64 → $44"
    assert bench.store.doubts.get(see.task.id) is None


def test_clues_are_refreshed_and_the_older_ones_kept(watch):
    first, see = "<p>Price: <b>${}</b><p>Tax: <b>$1</b>", watch(target={"pick": "b"})
    see(first.format(1))
    assert see("<p>Price: <b id=sum>$2</b><p>Tax: <b>$1</b>") == "$1 → $2"
    assert see("<p>Total: <b id=sum>$3</b><p>Tax: <b>$1</b>") == "$2 → $3"
    assert see(first.format(4)) == "$3 → $4"


@pytest.mark.parametrize("layout", ["table", "cards"])
def test_a_thing_can_be_named_by_hand(watch, layout):
    see = watch(target={"name": "status", "within": "1042"})
    see(orders(layout, [(1042, "Kettle", "packed"), (1017, "Pot", "packed")]))
    later = [(11042, "Cup", "packed"), (1042, "Kettle", "shipped")]
    assert see(orders(layout, later)) == "packed → shipped"
    assert "“1042 › status” was not found" in see(orders(layout, later[:1]))
    assert "was not found" in watch(target={"name": "Status"})(orders(layout, later))


def test_a_role_tells_things_of_one_name_apart(watch):
    see = watch(target={"name": "Buy", "role": "button"})
    see("<a href=/buy>Buy</a><button disabled>Buy</button>")
    assert see("<a href=/buy>Buy</a><button>Buy</button>") == "⊘ Buy → Buy"


def test_an_ignored_time_is_followed_and_what_takes_its_place_is_told(watch):
    see = watch(ignore=[{"pick": "p"}])
    see("<p>Updated 10:00<p>Platform two")
    assert see("<p>CANCELLED<p>Updated 10:05<p>Platform two") == "+ CANCELLED"
    assert see("<p>CANCELLED<p>See staff<p>Platform two") == "+ See staff"


def test_one_ignored_age_covers_those_of_all_rows_and_nothing_else(watch):
    row = "<li><b>{}</b> <span class=x>{}</span>"
    see = watch(ignore=[{"pick": "span"}])
    see(row.format("Tea", "5 minutes ago") + row.format("Pot", "2&nbsp;hours, 5&nbsp;minutes ago"))
    later = row.format("Cup", "just now") + row.format("Tea", "an hour ago")
    assert see(later + row.format("Pot", "yesterday")) == "+ Cup"
    assert see(later + row.format("Pot", "withdrawn")) == "Pot → Pot withdrawn"
