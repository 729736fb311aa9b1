"""The C library's clock and zone."""

import os
import sys
import time
from datetime import tzinfo

assert sys.platform != "win32"


def awake_seconds() -> float:
    """The same in every process. No one can set it, and it stands still during sleep."""
    return time.monotonic()


def local_zone() -> tzinfo | None:
    """None is the C library's local time, which understands every form of TZ."""
    return None


def reload_zone() -> str:
    """Read the machine's zone again. The result changes when the zone does."""
    time.tzset()
    link = os.readlink("/etc/localtime") if os.path.islink("/etc/localtime") else ""
    return f"{os.environ.get('TZ', link)} {time.tzname} {time.timezone} {time.altzone}"
