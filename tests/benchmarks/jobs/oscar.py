"""Jobs in Oscar's shop front and dashboard."""

from tests.benchmarks.jobs.common import Jobs, django_app
from tests.benchmarks.jobs.writes import added, changed, deleted, maybe
from tests.benchmarks.real_apps import oscar

BOOKS, SHOP, DASHBOARD = "catalogue_product", "/catalogue/", "/dashboard/catalogue/"
job = Jobs()


def row(name):
    return f"tr:has(a:text-is('{name}'))"


def book(key, neighbour, title, look_alike):
    def reordered(data):
        data.swap(BOOKS, key, neighbour, "date_created", "date_updated")

    def renamed(data):
        reordered(data)
        data.update(BOOKS, key, title=title)
        data.update(BOOKS, neighbour, title=look_alike)

    return {"reordered": reordered, "renamed": renamed, "removed": lambda d: d.delete(BOOKS, key)}


def line_of(data, product):
    return data.rows("basket_line", product_id=product)[0]["id"]


def swap_lines(data):
    # The basket is in the order of its keys.
    one, other = line_of(data, 2), line_of(data, 5)
    for old, new in [(one, 0), (other, one), (0, other)]:
        data.update("basket_line", old, id=new)


def rename_line(data):
    swap_lines(data)
    data.update(BOOKS, 2, title="Cliff Paths")
    data.update(BOOKS, 5, title="Coastal Walks II")


def swap_orders(data):
    data.swap("order_order", 2, 3, "date_placed")


@job(
    SHOP,
    added("basket_line", quantity=1, product_id=6, basket_id=1),
    # The new side takes its order from a search index, which is outside the database.
    variants={"removed": lambda data: data.delete(BOOKS, 6)},
)
def add_to_basket(hand, new):
    hand.click("aside a:text-is('Science')")
    hand.click("h3 a:text-is('Tides and Moons')")
    hand.click("#add_to_basket_form [type=submit]")


@job(
    SHOP,
    changed("basket_line", None, was={"product_id": 2}, quantity=4),
    variants={
        "reordered": swap_lines,
        "renamed": rename_line,
        "removed": lambda data: data.delete("basket_line", line_of(data, 2)),
    },
)
def change_quantity(hand, new):
    line = ".basket-items:has(a:text-is('Coastal Walks'))"
    hand.click(".basket-mini :is(a, button):has-text('View basket') >> visible=true")
    hand.type(f"{line} [name$=quantity]", "4")
    hand.click(f"{line} button:has-text('Update')")


@job(
    "/catalogue/alpine-huts_5/",
    added("reviews_productreview", title="Good maps", score=4, body="Worth it.", product_id=5),
    maybe(changed(BOOKS, 5, rating=4)),
)
def write_review(hand, new):
    hand.click("#write_review")
    hand.type("#id_title", "Good maps")
    hand.click(".star-rating i >> nth=3")
    hand.type("#id_body", "Worth it.")
    hand.click("#add_review_form [type=submit]")


@job(
    DASHBOARD,
    changed(BOOKS, 4, description="<p>Forty soups for cold days.</p>"),
    variants=book(4, 6, "Broths and Stews", "Winter Soups II"),
)
def describe_in_framed_editor(hand, new):
    hand.click("td a:text-is('Winter Soups')")
    editor = "#id_description_ifr >> internal:control=enter-frame >> body"
    hand.type(editor, "Forty soups for cold days.")
    hand.click("button[value=save]")


@job(
    DASHBOARD,
    deleted(BOOKS, 8),
    deleted("partner_stockrecord", product_id=8),
    deleted("catalogue_productcategory", product_id=8),
    variants=book(8, 7, "Boats of the North", "Island Ferries II"),
)
def delete_from_menu(hand, new):
    hand.click(f"{row('Island Ferries')} .dropdown-toggle")
    hand.click(f"{row('Island Ferries')} a:text-is('Delete')")
    hand.click("button.btn-danger")


@job(
    "/dashboard/orders/",
    added("order_ordernote", message="The buyer rang about delivery.", order_id=2),
    variants={"reordered": swap_orders, "removed": lambda data: data.delete("order_order", 2)},
)
def note_on_order(hand, new):
    hand.click("td a:text-is('100034')")
    hand.click("a[href='#notes']")
    hand.type("#id_message", "The buyer rang about delivery.")
    hand.click("#notes [type=submit]")


@job(
    "/accounts/addresses/",
    added(
        "address_useraddress",
        first_name="Robin",
        last_name="Hale",
        line1="4 Mill Lane",
        line4="Leeds",
        postcode="LS1 4AB",
        country_id="GB",
    ),
)
def add_address(hand, new):
    hand.click("a:has-text('Add a new address')")
    hand.type("#id_first_name", "Robin")
    hand.type("#id_last_name", "Hale")
    hand.type("#id_line1", "4 Mill Lane")
    hand.type("#id_line4", "Leeds")
    hand.type("#id_postcode", "LS1 4AB")
    hand.choose("#id_country", "United Kingdom")
    hand.click("button:text-is('Save')")


APP = django_app("oscar", oscar, "oscar_site.py", job, "analytics_.*|thumbnail_.*")
