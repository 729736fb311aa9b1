"""Turns on more of the admin's own features: editing in a list, an action and an autocomplete."""

USER = "admin"


def mark_as_shipped(_admin, _request, orders):
    orders.update(status="Shipped")


def fill():
    from django.apps import apps
    from django.contrib import admin

    products, orders = (
        admin.site._registry[apps.get_model("shop", name)] for name in ("Product", "Order")
    )
    products.list_editable = ["price", "stock", "on_sale"]
    orders.actions = [mark_as_shipped]
    orders.autocomplete_fields = ["buyer"]
