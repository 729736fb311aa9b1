"""The shop front of django-oscar, around the bookshop in sites/oscar_site.py."""

from tests.benchmarks.real_apps.common import (
    Pair,
    Screen,
    control,
    django_visit,
    part,
    value,
    within,
)


def record(label, row, *things):
    return within(label, row, row, *things)


def card(title, *things):
    return record(title, f'ol.row > li:has(h3 a:text-is("{title}"))', *things)


def line(title, *things):
    return record(title, f'.basket-items:has(h3 a:text-is("{title}"))', *things)


def order(number, *things):
    return record(f"order {number}", f'tr:has(a:text-is("{number}"))', *things)


def fact(label):
    return value(label.lower(), f'th:text-is("{label}") + *')


def link(label):
    return control(label.lower(), f'a:text-is("{label}"):visible')


def button(label):
    return control(label.lower(), f'button:text-is("{label}")')


PRICE = value("price", ".price_color >> nth=0")
LINE_TOTAL = value("total", ".price_color >> nth=1")
STOCK = value("availability", ".availability")
ADD = control("add to basket", "button")
ORDER_TOTAL = value("total", "td:nth-child(3)")

SCREENS = [
    Screen(
        "catalogue",
        "/catalogue/",
        [
            value("results", 'form:has-text("results") strong'),
            part("products", "ol.row"),
            part("categories", '.side_categories:has-text("Travel")'),
            control("view basket", '.basket-mini .btn:text-is("View basket"):visible'),
            control("search field", "#id_q"),
            control("search", "form:has(#id_q) [type=submit]"),
            control("browse", 'a.dropdown-toggle:has-text("Browse store")'),
            control("log out", "#logout_link"),
            control("travel", '.side_categories a:has-text("Travel")'),
            *card("Bread at Home", PRICE, value("rating", ".star-rating"), ADD),
            *card("Coastal Walks", PRICE, ADD, control("link", "h3 a")),
            *card("The Night Sky", PRICE, STOCK),
            # It has sold out, which takes its button away.
            *card("Winter Soups", STOCK, control("add to basket", "button", None)),
            *card("Alpine Huts", part("card", "article")),
        ],
    ),
    Screen(
        "product",
        "/catalogue/bread-at-home_1/",
        [
            value("title", "h1"),
            value("price", ".product_main .price_color"),
            value("stock", ".product_main .availability"),
            value("reviews", ".product_main small a"),
            value("basket's total", ".basket-mini"),
            *map(fact, ["Price (incl. tax)", "Number of reviews"]),
            part("list of reviews", ".review-list"),
            *map(button, ["Add to basket", "Add to wish list"]),
            control("write a review", "#write_review"),
            *record("review", '.review-list > li:has-text("Clear and useful")', button("Yes")),
        ],
    ),
    Screen(
        "basket",
        "/basket/",
        [
            value("order total", "#basket_totals .price_color"),
            fact("Free shipping"),
            part("totals", "#basket_totals"),
            *map(link, ["Proceed to checkout", "I have a voucher code..."]),
            *line("Bread at Home", PRICE, LINE_TOTAL, control("quantity", "[name$=quantity]")),
            *line("Coastal Walks", STOCK, LINE_TOTAL, link("Remove"), button("Update")),
            *line("Alpine Huts", link("Save for later")),
        ],
    ),
    Screen(
        "orders",
        "/accounts/orders/",
        [
            part("table", "table.table-bordered"),
            control("from", "#id_date_from"),
            button("Filter results"),
            link("Address Book"),
            *order(100040, ORDER_TOTAL, control("link", "a")),
            *order(100034, value("date", "td:nth-child(4)")),
        ],
    ),
    Screen(
        "order",
        "/accounts/orders/100040/",
        [
            value("status", 'h2:text-is("Status") + p'),
            value("shipping method", 'h2:text-is("Shipping Method") + p'),
            *map(fact, ["Shipping total", "Order total"]),
            button("Re-order all items"),
            *record(
                "line",
                'tr:has(a:text-is("Bread at Home"))',
                value("dispatch date", "td:nth-child(2)", None),
                value("quantity", "td:nth-child(3)", "td:nth-child(2)"),
                value("price with tax", "td:nth-child(5)", "td:nth-child(4)"),
                button("Re-order"),
            ),
        ],
    ),
]


def sign_in(page):
    page.goto("/accounts/login/")
    page.fill("[name=login-username]", "buyer1@example.com")
    page.fill("[name=login-password]", "benchmark")
    page.click("[name=login_submit]")
    page.wait_for_url(lambda url: "login" not in url)
    # The greeting is shown once; no screen should depend on being the first.
    page.goto("/accounts/profile/")


PACKAGES = {
    "old": [
        "django-oscar==2.1.1",
        "django==2.2.28",
        "sorl-thumbnail==12.7.0",
        "pillow==9.5.0",
        "setuptools==79.0.1",
    ],
    "new": ["django-oscar==4.2.1", "django==5.2.20", "sorl-thumbnail==13.5.1", "whoosh==2.7.4"],
}
VISIT = django_visit("oscar_site.py", PACKAGES, sign_in)
PAIR = Pair("oscar", ("2.1.1", "4.2.1"), False, SCREENS, VISIT)
