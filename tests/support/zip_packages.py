"""Moves installed packages into a zip, from which wine imports them in under half the time.

tests/wine.sh runs it with a Python of the same version: zip_packages.py SITE_PACKAGES NAME...
"""

import importlib.util
import shutil
import sys
import zipfile
from pathlib import Path

site, names = Path(sys.argv[1]), sys.argv[2:]
with zipfile.ZipFile(site / "zipped.zip", "w") as archive:
    for name in names:
        for path in (site / name).rglob("*"):
            inside = path.relative_to(site)
            if path.suffix == ".py":
                archive.write(importlib.util.cache_from_source(path), inside.with_suffix(".pyc"))
            elif "__pycache__" not in inside.parts:
                archive.write(path, inside)
        # With its record, so that the next install brings it again.
        for folder in (site / name, *site.glob(f"{name}-*.dist-info")):
            shutil.rmtree(folder)
(site / "zipped.pth").write_text("zipped.zip\n")
