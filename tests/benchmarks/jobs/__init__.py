"""Jobs that write in real apps, with model-labelled truth about what they should write."""

from tests.benchmarks.jobs import django_admin, held_out, oscar, wagtail
from tests.benchmarks.jobs.common import App, Job, Site
from tests.benchmarks.jobs.hand import Hand

__all__ = ["APPS", "App", "Hand", "Job", "Site"]

APPS = {each.APP.name: each.APP for each in (django_admin, oscar, wagtail, held_out)}
