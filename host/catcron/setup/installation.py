"""Where this copy of catcron keeps its executables and the files that ship with it."""

import sys
import sysconfig
from pathlib import Path
from typing import Literal

import catcron

PYTHON_CURE = (
    "Install catcron with `uv tool install --managed-python`, or with the Python from python.org."
)


class SetupError(Exception):
    """A failure on this machine, outside the protocol, worded for a person."""


def executable(name: Literal["catcron", "catcron-host"]) -> Path:
    file = f"{name}.exe" if sys.platform == "win32" else name
    # Not resolved: a virtual environment's Python is a link to one that lacks our scripts.
    beside_python = Path(sys.executable).parent / file
    if beside_python.is_file():
        return beside_python
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")):
        if (found := Path(sysconfig.get_path("scripts", scheme), file)).is_file():
            return found
    raise SetupError(f"{beside_python} is missing; install the catcron package again")


def python_fault() -> str | None:
    """Why no browser could use an installation in this Python."""
    if "PythonSoftwareFoundation." in sys.base_prefix:
        return (
            "this is the Microsoft Store's Python, which writes to a private copy of AppData and "
            "of the registry that browsers do not see"
        )
    return None


def bundled(name: Literal["extension-shim", "manifests"]) -> Path:
    package = Path(catcron.__file__).parent
    in_wheel = package / "bundled" / name
    return in_wheel if in_wheel.is_dir() else package.parents[1] / name
