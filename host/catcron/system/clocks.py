"""The clocks and the zone of this machine."""

import os
import time


def awake_seconds() -> float:
    """The same in every process. No one can set it, and it stands still during sleep."""
    return time.monotonic()


def reload_zone() -> str:
    """Read the machine's zone again. The result changes when the zone does."""
    time.tzset()
    link = os.readlink("/etc/localtime") if os.path.islink("/etc/localtime") else ""
    return f"{os.environ.get('TZ', link)} {time.tzname} {time.timezone} {time.altzone}"
