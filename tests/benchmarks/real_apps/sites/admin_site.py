"""A small shop in Django's admin."""

# ruff: noqa: E402
import random
from decimal import Decimal

from project import NEW, ago, configure, create_tables, pick, serve

configure(apps=["project.Shop"])

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.urls import path

STATUSES = ["Pending", "Paid", "Shipped", "Delivered"]


class Product(models.Model):
    name = models.CharField(max_length=60)
    sku = models.CharField("SKU", max_length=10, help_text="As printed on the box.")
    price = models.DecimalField(max_digits=8, decimal_places=2)
    stock = models.IntegerField()
    on_sale = models.BooleanField()

    def __str__(self):
        return self.name


class Order(models.Model):
    buyer = models.ForeignKey(User, models.CASCADE)
    status = models.CharField(max_length=10, choices=[(s, s) for s in STATUSES])
    updated = models.DateTimeField()
    carrier = models.CharField(max_length=20)
    gift = models.BooleanField("gift wrap", default=False)
    due = models.DateField("delivery date", null=True, blank=True)
    note = models.TextField(blank=True)

    def __str__(self):
        return f"Order {self.pk}"

    def item(self):
        return self.line_set.first().product

    def total(self):
        return f"${sum(line.product.price * line.quantity for line in self.line_set.all())}"


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    product = models.ForeignKey(Product, models.CASCADE)
    quantity = models.IntegerField()

    def __str__(self):
        return self.product.sku

    def amount(self):
        return f"${self.product.price * self.quantity}" if self.pk else "-"


class Lines(admin.TabularInline):
    model = Line
    readonly_fields = ["amount"]
    extra = 0


@admin.register(Order)
class Orders(admin.ModelAdmin):
    list_display = ["__str__", "buyer", "item", "status", "total", "updated"]
    list_filter = ["status", "gift"]
    search_fields = ["buyer__username"]
    readonly_fields = ["total", "updated", "carrier"]
    inlines = [Lines]
    fieldsets = [
        (None, {"fields": ["buyer", "status", "total", "updated"]}),
        ("Delivery", {"fields": ["carrier", "due", "gift"]}),
        ("Notes", {"fields": ["note"], "classes": ["collapse"]}),
    ]


@admin.register(Product)
class Products(admin.ModelAdmin):
    list_display = ["name", "sku", "price", "stock", "on_sale"]
    list_editable = ["on_sale"]
    ordering = ["name"]
    list_per_page = 12


urlpatterns = [path("admin/", admin.site.urls)]

create_tables(Product, Order, Line)
dice = random.Random(pick(1, 2))
boss = User.objects.create_superuser("admin", "admin@example.com", "benchmark")
Group.objects.create(name="Packers")
for number in [1, 2, 3, 4, 5, *pick([], [12, 21])]:
    User.objects.create(
        username=f"buyer{number}",
        email=f"buyer{number}@example.{pick('com', 'org') if number == 3 else 'com'}",
        is_staff=NEW and number == 2,
        last_login=ago(number),
        date_joined="2023-11-02T10:00Z",
    )
names = (
    "Desk lamp,Kettle,Backpack,Notebook,Headphones,Coffee grinder,Water bottle,Umbrella,Toaster,"
    "Wall clock,Yoga mat,Frying pan,Tea towel,Vase"
) + pick("", ",Desk lamp XL,Apron,Kettle filter")
for number, name in enumerate(names.split(","), 1):
    Product.objects.create(
        name=name,
        sku=f"SK-{200 + number * 7}",
        price=Decimal(dice.randrange(500, 9000, 50)) / 100,
        stock=dice.choice([0, 0, 3, 12, 12, 25, 40, 118]),
        on_sale=dice.random() < 0.3,
    )
# Each order's buyer, first product, and old and new status; later orders have no old status.
for number, (buyer, product, *stages) in {
    1001: (1, 1, 2, 3),
    1002: (2, 2, 1, 3),
    1004: (3, 3, 0, 2),
    1005: (1, 5, 1, 2),
    1006: (3, 3, None, 0),
    1007: (4, 2, 0, 1),
    1008: (5, 6, 0, 0),
    1009: (2, 9, 1, 2),
    1011: (4, 1, 0, 2),
    1012: (3, 8, 0, 0),
    1013: (4, 2, None, 0),
    1014: (12, 15, None, 1),
    1015: (1, 5, None, 0),
}.items():
    if pick(*stages) is not None:
        order = Order.objects.create(
            pk=number,
            buyer=User.objects.get(username=f"buyer{buyer}"),
            status=STATUSES[pick(*stages)],
            updated=ago(dice.uniform(0, 9)),
            carrier=pick("Not chosen", "Parcel post"),
        )
        for product_id in [product, 4, 7][: 3 if number == 1007 else dice.randint(1, 2)]:
            order.line_set.create(product_id=product_id, quantity=dice.randint(1, 4))
changes = [(1007, "Added."), (1002, "Changed Status."), (1007, "Changed Gift wrap.")]
changes += pick([], [(1013, "Added."), (1007, "Changed Status."), (1015, "Added.")])
for day, (number, message) in enumerate(changes, 1):
    LogEntry.objects.create(
        user=boss,
        action_time=f"2024-03-{day * 2:02}T11:{day * 7:02}Z",
        content_type=ContentType.objects.get_for_model(Order),
        object_id=number,
        object_repr=f"Order {number}",
        action_flag=1 if message == "Added." else 2,
        change_message=message,
    )
serve()
