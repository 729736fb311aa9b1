"""What the one-file Django projects here share.

Each is run by its app's own Python, in an empty folder, as `python FILE old|new PORT`.
"""

import sys
from datetime import UTC, datetime, timedelta

import django
from django.apps import AppConfig
from django.conf import settings
from django.core.management import call_command
from django.db import connection

NEW = sys.argv[1] == "new"
TODAY = datetime(2024, 4, 19, 15, 40, tzinfo=UTC) if NEW else datetime(2024, 3, 8, 9, 5, tzinfo=UTC)


def pick(old, new):
    return new if NEW else old


def ago(days):
    return TODAY - timedelta(days=days)


class Shop(AppConfig):
    name = "__main__"
    label = "shop"
    verbose_name = "Shop"


def configure(apps=(), middleware=(), processors=(), **more):
    contrib = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
        *processors,
    ]
    templates = {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": processors},
    }
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": "db"}
    base = {
        "ALLOWED_HOSTS": ["127.0.0.1"],
        "DATABASES": {"default": database},
        "DEFAULT_AUTO_FIELD": "django.db.models.AutoField",
        "EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend",
        "INSTALLED_APPS": [*apps, *(f"django.contrib.{name}" for name in contrib)],
        "LOGGING": {
            "version": 1,
            "disable_existing_loggers": False,
            "handlers": {"log": {"class": "logging.StreamHandler"}},
            "root": {"handlers": ["log"]},
        },
        "MEDIA_ROOT": "media",
        "MEDIA_URL": "/media/",
        "MIDDLEWARE": [
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            *middleware,
        ],
        "PASSWORD_HASHERS": ["django.contrib.auth.hashers.MD5PasswordHasher"],
        "ROOT_URLCONF": "__main__",
        "SECRET_KEY": "benchmark",
        "STATIC_URL": "/static/",
        "TEMPLATES": [templates],
        "TIME_ZONE": "UTC",
        "USE_TZ": True,
    }
    settings.configure(**base | more)
    django.setup()
    connection.cursor().execute("PRAGMA synchronous = OFF")
    call_command("migrate", verbosity=0, skip_checks=True)


def create_tables(*own_models):
    with connection.schema_editor() as editor:
        for model in own_models:
            editor.create_model(model)


def serve():
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application

    run("127.0.0.1", int(sys.argv[2]), StaticFilesHandler(get_wsgi_application()), threading=True)
