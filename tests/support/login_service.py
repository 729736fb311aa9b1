"""The login service of a temporary home."""

import json
import os
from pathlib import Path

from tests.support.host import BIN

# It does for catcron's one unit what systemd would.
_SYSTEMCTL = """#!/bin/sh
wants=$HOME/.config/systemd/user/default.target.wants
case $2 in
  enable) mkdir -p "$wants" && ln -sf ../catcron.service "$wants" ;;
  restart | disable) if [ -f "$HOME/started" ]; then "{bin}/catcron" stop; fi ;;
esac
if [ "$2" = restart ]; then
  "{bin}/catcron" serve >/dev/null 2>&1 &
  touch "$HOME/started"
fi
"""


def service_file(home):
    return Path(json.loads(home.catcron("service", "status", "--json", check=False).stdout)["file"])


def give_service_manager(home):
    (folder := home.path / "manager").mkdir()
    (folder / "systemctl").write_text(_SYSTEMCTL.format(bin=BIN))
    (folder / "systemctl").chmod(0o700)
    home.env["PATH"] = f"{folder}{os.pathsep}{home.env['PATH']}"
