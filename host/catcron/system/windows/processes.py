"""Starting our own Python: unseen, and if need be so that it outlives whoever started it."""

import os
import subprocess
import sys
from typing import Any

assert sys.platform == "win32"


def python_module(module: str, handle: int) -> tuple[list[str], dict[str, Any]]:
    """The command and the options of `Popen` that run a module, which inherits only `handle`."""
    os.set_handle_inheritable(handle, True)
    # An environment's python.exe only launches the real one, which we could then not kill or
    # measure. This variable is how it tells the real one about the environment.
    python = getattr(sys, "_base_executable", sys.executable)
    return [python, "-P", "-X", "utf8", "-m", module, str(handle)], {
        "env": os.environ | {"__PYVENV_LAUNCHER__": sys.executable},
        "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]}),
    }


def start_apart(command: list[str], **options: Any) -> subprocess.Popen[bytes]:
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | options
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        # Firefox keeps its host in a job, which it ends.
        leaving = flags | subprocess.CREATE_BREAKAWAY_FROM_JOB
        return subprocess.Popen(command, creationflags=leaving, **options)
    except PermissionError:  # We are in a job that lets nobody leave.
        return subprocess.Popen(command, creationflags=flags, **options)
