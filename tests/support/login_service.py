"""The login service of a temporary home."""

import json
from pathlib import Path


def service_file(home):
    return Path(json.loads(home.catcron("service", "status", "--json", check=False).stdout)["file"])
