"""Old and new versions of real apps, with model-labelled truth about which thing is which."""

from tests.benchmarks.real_apps import (
    django_admin,
    helpdesk,
    locust,
    machina,
    mlflow,
    oscar,
    wagtail,
)
from tests.benchmarks.real_apps.common import Pair, Screen, Thing

__all__ = ["PAIRS", "Pair", "Screen", "Thing"]

PAIRS = {
    app.PAIR.name: app.PAIR
    for app in (django_admin, oscar, locust, wagtail, helpdesk, mlflow, machina)
}
