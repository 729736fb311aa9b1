"""Where this copy of catcron keeps its executables and the files that ship with it."""

import sys
import sysconfig
from pathlib import Path
from typing import Literal

import catcron


class SetupError(Exception):
    """A failure on this machine, outside the protocol, worded for a person."""


def executable(name: Literal["catcron", "catcron-host"]) -> Path:
    # Not resolved: a virtual environment's Python is a link to one that lacks our scripts.
    beside_python = Path(sys.executable).parent / name
    if beside_python.is_file():
        return beside_python
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")):
        if (found := Path(sysconfig.get_path("scripts", scheme), name)).is_file():
            return found
    raise SetupError(f"{beside_python} is missing; install the catcron package again")


def bundled(name: Literal["extension-shim", "manifests"]) -> Path:
    package = Path(catcron.__file__).parent
    in_wheel = package / "bundled" / name
    return in_wheel if in_wheel.is_dir() else package.parents[1] / name
