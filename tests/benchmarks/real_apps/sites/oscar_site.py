"""A bookshop on Oscar, with a buyer who has a basket and some orders."""

# ruff: noqa: E402
import random
from decimal import Decimal

import oscar
from oscar import defaults
from project import NEW, configure, pick, serve

# The newer catalogue is listed from the search index.
SEARCH = pick(
    {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"},
    {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"},
)
configure(
    apps=[
        name
        for name in [*oscar.INSTALLED_APPS, "sorl.thumbnail"]
        if name.split(".")[-1] in ("sites", "flatpages") or not name.startswith("django.")
    ],
    middleware=["oscar.apps.basket.middleware.BasketMiddleware"],
    processors=[
        "django.template.context_processors.i18n",
        "oscar.apps.search.context_processors.search_form",
        "oscar.apps.checkout.context_processors.checkout",
        "oscar.apps.communication.notifications.context_processors.notifications",
        "oscar.core.context_processors.metadata",
    ],
    AUTHENTICATION_BACKENDS=["oscar.apps.customer.auth_backends.EmailBackend"],
    HAYSTACK_CONNECTIONS={"default": SEARCH},
    LANGUAGE_CODE="en-gb",
    LANGUAGES=[("en-gb", "British English"), ("de", "German")],
    SITE_ID=1,
    **{name: setting for name, setting in vars(defaults).items() if name.isupper()},
)

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.urls import include, path
from django.views.static import serve as serve_file
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.partner.strategy import Default

urlpatterns = [
    path("i18n/", include("django.conf.urls.i18n")),
    path("media/<path:path>", serve_file, {"document_root": "media"}),
    path("", include(apps.get_app_config("oscar").urls[0])),
]


def add(model, **fields):
    return apps.get_model(model).objects.create(**fields)


dice = random.Random(pick(3, 4))
buyer = User.objects.create_user(
    "buyer1", "buyer1@example.com", "benchmark", date_joined="2023-11-02T10:00Z"
)
book = add("catalogue.ProductClass", name="Book")
warehouse = add("partner.Partner", name="Warehouse")
shelves = [create_from_breadcrumbs(name) for name in ("Cooking", "Travel", "Science")]
titles = (
    "Bread at Home,Coastal Walks,The Night Sky,Winter Soups,Alpine Huts,Tides and Moons,"
    "Quick Pickles,Island Ferries"
) + pick("", ",Bread at Home II,More Coastal Walks,Garden Birds")
books = {}
for number, title in enumerate(titles.split(","), 1):
    books[number] = add(
        "catalogue.Product",
        title=title,
        upc=f"97800000{number * 37:04}",
        product_class=book,
        description=f"{title} is a short guide for beginners, with maps and drawings.",
    )
    add("catalogue.ProductCategory", product=books[number], category=shelves[(number - 1) % 3])
    add(
        "partner.StockRecord",
        product=books[number],
        partner=warehouse,
        partner_sku=number,
        price_currency="GBP",
        num_in_stock=0 if number in pick((3, 7), (4, 7)) else dice.randint(8, pick(30, 60)),
        **{pick("price_excl_tax", "price"): Decimal(dice.randint(6, 24)) + Decimal("0.99")},
    )
for number in range(pick(1, 3)):
    add(
        "reviews.ProductReview",
        product=books[1],
        user=User.objects.create(username=f"buyer{number + 2}"),
        score=5 - number,
        title=["Clear and useful", "Good value", "A little short"][number],
        body="It arrived quickly.",
        status=1,
    )
basket = add("basket.Basket", owner=buyer)
basket.strategy = Default()
for number, quantity in pick({1: 1, 2: 2, 5: 1}, {9: 1, 1: 3, 2: 1, 5: 2}).items():
    basket.add_product(books[number], quantity)
for number, day, product, *statuses in [
    (100021, "02-11", 2, "Shipped", "Complete"),
    (100034, "02-26", 6, "Pending", "Complete"),
    (100040, "03-05", 1, "Pending", "Shipped"),
    (100058, "03-29", 1, None, "Shipped"),
    (100063, "04-17", 10, None, "Pending"),
]:
    if status := pick(*statuses):
        price = Decimal(number % 17 + 8) + Decimal("0.99")
        postage = Decimal(pick("0", "2.50") if number == 100040 else "2.50")
        order = add(
            "order.Order",
            number=number,
            user=buyer,
            status=status,
            currency="GBP",
            date_placed=f"2024-{day}T10:{number % 60:02}Z",
            shipping_method="Parcel post",
            **{f"total_{tax}_tax": price + postage for tax in ("incl", "excl")},
            **{f"shipping_{tax}_tax": postage for tax in ("incl", "excl")},
        )
        prices = ("line_price", "line_price_before_discounts", "unit_price")
        order.lines.create(
            product=books[product],
            title=books[product].title,
            **pick({}, {"num_allocated": 1}),
            status=status,
            **{f"{name}_{tax}_tax": price for name in prices for tax in ("incl", "excl")},
        )
if NEW:
    call_command("update_index", verbosity=0)
serve()
