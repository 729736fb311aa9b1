"""Runs a site of real_apps with its extras, and with every request signed in.

Run by the app's own Python, in an empty folder, as `python FILE old|new PORT SITE_FILE`.
"""

import importlib
import runpy
import shutil
import sys
from pathlib import Path

SITE = Path(sys.argv[3])
MIGRATED = Path(sys.prefix, f"{SITE.stem}.db")
# This file's neighbours have the names of the apps' own packages.
sys.path[0] = str(SITE.parent)
sys.path.append(str(Path(__file__).parent / "extras"))
project = importlib.import_module("project")
extras = importlib.import_module(SITE.stem.replace("_site", "_extras"))
configure, serve = project.configure, project.serve


def sign_in(respond):
    from django.contrib.auth.models import User

    def signed_in(request):
        request.user = User.objects.get(username=extras.USER)
        return respond(request)

    return signed_in


def configure_signed_in(apps=(), middleware=(), *rest, **more):
    if MIGRATED.exists():
        shutil.copy(MIGRATED, "db")
    configure(apps, ["served.sign_in", *middleware], *rest, **more)
    if not MIGRATED.exists():
        Path(shutil.copy("db", MIGRATED.with_suffix(f".{sys.argv[2]}"))).replace(MIGRATED)
    if hasattr(extras, "prepare"):
        extras.prepare()


def fill_and_serve():
    from django.apps import apps

    extras.fill()
    # Django remembers the content types it makes on demand, which a reset would take away.
    apps.get_model("contenttypes.ContentType").objects.get_for_models(*apps.get_models())
    serve()


sys.modules["served"] = sys.modules["__main__"]
project.configure, project.serve = configure_signed_in, fill_and_serve
runpy.run_path(str(SITE), run_name="__main__")
