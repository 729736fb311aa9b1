"""Jobs in Django's admin."""

from tests.benchmarks.jobs.common import Jobs, django_app
from tests.benchmarks.jobs.writes import added, changed, deleted
from tests.benchmarks.real_apps import django_admin

PRODUCTS, ORDERS, USERS = "/admin/shop/product/", "/admin/shop/order/", "/admin/auth/user/"
SAVE = "[name=_save]"
job = Jobs()


def link(name):
    return f"#result_list th a:text-is('{name}')"


def row(name):
    return f"#result_list tr:has(th a:text-is('{name}'))"


def product(key, name, look_alike):
    def reordered(data):
        data.copy("shop_product", 1, name="Air fryer", sku="SK-901")
        data.copy("shop_product", 3, name="Bath mat", sku="SK-902")

    def renamed(data):
        data.copy("shop_product", key, name=look_alike, sku="SK-903")
        data.update("shop_product", key, name=name)

    def removed(data):
        # Every order keeps its lines.
        data.run("UPDATE shop_line SET product_id = 14 WHERE product_id = ?", key)
        data.delete("shop_product", key)

    return {"reordered": reordered, "renamed": renamed, "removed": removed}


def order(key):
    def reordered(data):
        for number in (1020, 1021):
            data.copy("shop_order", 1005, id=number)
            data.copy("shop_line", 1, order_id=number)

    return {"reordered": reordered, "removed": lambda data: data.delete("shop_order", key)}


def user(key, name):
    def reordered(data):
        data.copy("auth_user", 2, username="agent1", email=f"for-{name}@example.com")

    def renamed(data):
        data.copy("auth_user", key, username=f"{name}0", email=f"{name}0@example.com")
        data.update("auth_user", key, username="morgan")

    return {
        "reordered": reordered,
        "renamed": renamed,
        "removed": lambda data: data.delete("auth_user", key),
    }


@job(
    PRODUCTS,
    changed("shop_product", 2, price=31.25, stock=64),
    variants=product(2, "Stove pot", "Kettle XL"),
)
def edit_in_list(hand, new):
    hand.type(f"{row('Kettle')} .field-price input", "31.25")
    hand.type(f"{row('Kettle')} .field-stock input", "64")
    hand.click(SAVE)


@job(ORDERS, changed("shop_order", 1008, status="Shipped"), variants=order(1008))
def ship_order(hand, new):
    hand.click(f"{row('Order 1008')} .action-select")
    hand.choose("[name=action]", "Mark as shipped")
    hand.click("button[name=index]")


@job(PRODUCTS, deleted("shop_product", 12), variants=product(12, "Skillet", "Frying pan lid"))
def delete_product(hand, new):
    hand.click(link("Frying pan"))
    hand.click("a.deletelink")
    hand.click("#content [type=submit]")


@job(PRODUCTS, added("shop_product", name="Egg cup", sku="SK-500", price=4.5, stock=30, on_sale=1))
def add_product(hand, new):
    hand.click(".object-tools .addlink")
    hand.type("#id_name", "Egg cup")
    hand.type("#id_sku", "SK-500")
    hand.type("#id_price", "4.50")
    hand.type("#id_stock", "30")
    hand.click("#id_on_sale")
    hand.click(SAVE)


@job(USERS, changed("auth_user", 4, first_name="Robin", is_staff=1), variants=user(4, "buyer3"))
def search_and_edit_user(hand, new):
    hand.type("#searchbar", "buyer3")
    hand.press("Enter")
    hand.click(link("buyer3"))
    hand.type("#id_first_name", "Robin")
    hand.click("#id_is_staff")
    hand.click(SAVE)


@job(ORDERS, changed("shop_order", 1012, buyer_id=6), variants=order(1012))
def autocomplete_buyer(hand, new):
    hand.click(link("Order 1012"))
    hand.click(".field-buyer .select2-selection")
    hand.type(".select2-search__field", "buyer5")
    hand.click(".select2-results__option--highlighted:text-is('buyer5')")
    hand.click(SAVE)


@job(
    ORDERS,
    changed("shop_order", 1007, status="Delivered", gift=1, note="Left with a neighbour."),
    variants=order(1007),
)
def deliver_order(hand, new):
    hand.click(link("Order 1007"))
    hand.choose("#id_status", "Delivered")
    hand.click("#id_gift")
    hand.click("fieldset.collapse summary" if new else ".collapse-toggle")
    hand.type("#id_note", "Left with a neighbour.")
    hand.click(SAVE)


@job(USERS, added("auth_user_groups", group_id=1, user_id=5), variants=user(5, "buyer4"))
def join_group(hand, new):
    hand.click(link("buyer4"))
    hand.click("#id_groups_from option:text-is('Packers')")
    hand.click("#id_groups_add" if new else "#id_groups_add_link")
    hand.click(SAVE)


@job(ORDERS, added("shop_line", quantity=2, order_id=1009, product_id=11), variants=order(1009))
def add_order_line(hand, new):
    hand.click(link("Order 1009"))
    hand.click(".add-row a")
    hand.choose(".dynamic-line_set:not(.has_original) select", "Yoga mat")
    hand.type(".dynamic-line_set:not(.has_original) .field-quantity input", "2")
    hand.click(SAVE)


APP = django_app("django", django_admin, "admin_site.py", job)
