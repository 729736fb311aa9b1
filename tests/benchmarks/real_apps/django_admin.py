"""Django's admin, around the shop in sites/admin_site.py."""

from tests.benchmarks.real_apps.common import (
    Pair,
    Screen,
    control,
    django_visit,
    part,
    sign_in_as_admin,
    value,
    within,
)


def listed(label, *things, gone=False):
    row = f'#result_list tr:has(th a:text-is("{label}"))'
    return within(label, row, None if gone else row, *things)


def cell(field):
    return value(field, f".field-{field}")


def shown(field):
    return value(field, f".form-row.field-{field} .readonly")


def line(number, *things):
    return within(f"line {number + 1}", f"#line_set-{number}", f"#line_set-{number}", *things)


LINK = control("link", "th a")
TICK = control("checkbox", ".action-select")
PRODUCTS = "#content-main tr.model-product"
RECENT = '#recent-actions-module li:has-text("Order 1002")'
GIFT_WRAP = '#change-history tr:has-text("Gift wrap")'

SCREENS = [
    Screen(
        "home",
        "/admin/",
        [
            value("heading", "#content h1"),
            value("signed-in user", "#user-tools strong"),
            part("recent actions", "#recent-actions-module"),
            part("shop's models", "#content-main .app-shop"),
            control("log out", '#user-tools a:text-is("Log out")', "#logout-form button"),
            control("change password", '#user-tools a:text-is("Change password")'),
            control("orders", "#content-main .model-order th a"),
            *within("products", PRODUCTS, PRODUCTS, control("add", ".addlink")),
            *within("recent order 1002", RECENT, RECENT, control("link", "a")),
        ],
    ),
    Screen(
        "orders",
        "/admin/shop/order/",
        [
            value("count", ".paginator"),
            value("selected count", ".action-counter"),
            part("table", "#result_list"),
            part("filters", "#changelist-filter"),
            control("search field", "#searchbar"),
            control("search", "#changelist-search [type=submit]"),
            control("action", "select[name=action]"),
            control("go", "button[name=index]"),
            control("select all", "#action-toggle"),
            control("add order", ".object-tools .addlink"),
            control("filter by shipped", '#changelist-filter a:text-is("Shipped")'),
            control("any gift wrap", '#changelist-filter a:text-is("All") >> nth=1'),
            control("sort by status", ".column-status .text a"),
            *listed("Order 1011", cell("status"), cell("total"), TICK),
            *listed("Order 1007", cell("status"), cell("updated"), LINK),
            *listed("Order 1004", cell("status"), cell("total"), TICK),
            *listed("Order 1005", cell("status"), part("row", "")),
            *listed("Order 1001", cell("updated")),
        ],
    ),
    Screen(
        "pending orders",
        "/admin/shop/order/?status__exact=Pending",
        [
            value("results", "#changelist-search .quiet"),
            control("clear filters", "#changelist-filter-clear a", 'a:has-text("Clear all")'),
            *listed("Order 1008", cell("total")),
            *listed("Order 1012", cell("updated")),
            # These two were paid or shipped, and like ones have taken their places.
            *listed("Order 1007", cell("total"), LINK, gone=True),
            *listed("Order 1004", cell("status"), gone=True),
        ],
    ),
    Screen(
        "order",
        "/admin/shop/order/1007/change/",
        [
            value("title", "#content > h2"),
            shown("total"),
            shown("updated"),
            shown("carrier"),
            part("lines", "#line_set-group table"),
            part("delivery", 'fieldset:has(h2:text-is("Delivery"))'),
            control("status", "#id_status"),
            control("delivery date", "#id_due"),
            control("today", '.field-due a:text-is("Today")'),
            control("gift wrap", "#id_gift"),
            control("show notes", "a.collapse-toggle", "fieldset.collapse summary"),
            control("add a line", ".add-row a"),
            control("save", "[name=_save]"),
            control("save and continue", "[name=_continue]"),
            control("delete", "a.deletelink"),
            control("history", "a.historylink"),
            *line(0, value("amount", ".field-amount p")),
            *line(1, value("amount", ".field-amount p"), control("quantity", "[type=number]")),
            *line(2, control("delete", ".delete input")),
        ],
    ),
    Screen(
        "order's history",
        "/admin/shop/order/1007/history/",
        [
            value("heading", "#content h1"),
            part("changes", "table#change-history", "#change-history table"),
            control("back to the order", '.breadcrumbs a:text-is("Order 1007")'),
            *within("gift wrap", GIFT_WRAP, GIFT_WRAP, value("date", "th")),
        ],
    ),
    Screen(
        "delete an order",
        "/admin/shop/order/1007/delete/",
        [
            value("lines to delete", '#content li:text-matches("^Lines: ")'),
            control("confirm", "#content [type=submit]"),
            control("go back", ".cancel-link"),
        ],
    ),
    Screen(
        "products",
        "/admin/shop/product/",
        [
            control("second page", '.paginator a:text-is("2")'),
            control("show all", "a.showall"),
            control("users in the sidebar", "#nav-sidebar .model-user th a"),
            *listed("Desk lamp", cell("price"), cell("stock"), LINK),
            *listed("Kettle", cell("price"), cell("stock"), control("on sale", "[name$=on_sale]")),
            *listed("Backpack", cell("price"), part("row", "")),
            *listed("Notebook", cell("stock")),
            # New products have pushed it to the second page.
            *listed("Vase", cell("price"), gone=True),
        ],
    ),
    Screen(
        "users",
        "/admin/auth/user/",
        [
            value("count", ".paginator"),
            *listed("buyer2", value("is staff", ".field-is_staff img")),
            *listed("buyer3", cell("email")),
        ],
    ),
    Screen(
        "user",
        "/admin/auth/user/3/change/",
        [
            value("name", "#content > h2"),
            value("last login", "#id_last_login_0"),
            control("set password", ".field-password .help a", ".field-password a.button"),
            control("staff status", "#id_is_staff"),
            control("filter the groups", "#id_groups_input"),
            control("choose all groups", "#id_groups_add_all_link", "#id_groups_add_all"),
        ],
    ),
]

PACKAGES = {"old": ["django==3.2.25"], "new": ["django==5.2.20"]}
VISIT = django_visit("admin_site.py", PACKAGES, sign_in_as_admin)
PAIR = Pair("django", ("3.2.25", "5.2.20"), False, SCREENS, VISIT)
