"""Checks that catcron installs with no compiler on each system, at the locked versions.

It asks the package index, so it is not among the tests: python -m tests.support.wheels
"""

import itertools
import os
import subprocess
import sys

from tests.support.host import ROOT

SYSTEMS = (
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.14")


def fault(system, python):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "pyproject.toml"]
    command += ["--constraints=requirements.lock", "--only-binary=:all:"]
    command += [f"--python-platform={system}", f"--python-version={python}"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return f"{system}, Python {python}: {done.stderr}" if done.returncode else None


if __name__ == "__main__":
    faults = filter(None, itertools.starmap(fault, itertools.product(SYSTEMS, PYTHONS)))
    sys.exit("\n".join(faults) or 0)
