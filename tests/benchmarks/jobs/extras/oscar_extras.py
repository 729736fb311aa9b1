"""Lets the buyer run the shop too, and adds countries to ship to."""

USER = "buyer1"
COUNTRIES = {"FR": "France", "DE": "Germany", "IE": "Ireland", "GB": "United Kingdom"}


def fill():
    from django.apps import apps

    users = apps.get_model("auth.User").objects
    users.filter(username=USER).update(is_staff=True, is_superuser=True)
    for code, name in COUNTRIES.items():
        apps.get_model("address.Country").objects.create(
            iso_3166_1_a2=code, name=name, printable_name=name, is_shipping_country=True
        )
    # As the editor would save it, so that saving a product leaves its description alone.
    products = apps.get_model("catalogue.Product").objects
    for product in products.all():
        products.filter(pk=product.pk).update(description=f"<p>{product.description}</p>")
