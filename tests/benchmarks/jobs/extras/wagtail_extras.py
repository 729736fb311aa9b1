"""Adds a snippet with rich text, and the names that the form of a user requires."""

from project import NEW, create_tables

USER = "admin"


def prepare():
    from django.db import models
    from wagtail.snippets.models import register_snippet

    if NEW:
        from wagtail.fields import RichTextField
    else:
        from wagtail.core.fields import RichTextField

    class Notice(models.Model):
        title = models.CharField(max_length=80)
        body = RichTextField()

        class Meta:
            app_label = "shop"

        def __str__(self):
            return self.title

    register_snippet(Notice)
    create_tables(Notice)
    Notice.objects.create(title="Car park", body="<p>The car park closes at six.</p>")


def fill():
    from django.contrib.auth.models import User

    names = {"editor1": "Edith Marsh", "editor2": "Eric Noble", "writer1": "Wendy Price"}
    for username, name in names.items():
        first, last = name.split()
        User.objects.filter(username=username).update(first_name=first, last_name=last)
