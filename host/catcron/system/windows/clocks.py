"""`time.monotonic` counts sleep here, and the C library knows only this year's clock changes."""

import ctypes
import functools
import os
import sys
import winreg
import zoneinfo
from datetime import tzinfo

from catcron.system.windows import api

assert sys.platform == "win32"

_ZONE_KEY = r"SYSTEM\CurrentControlSet\Control\TimeZoneInformation"
_stamp: str | None = None


def awake_seconds() -> float:
    ticks = ctypes.c_uint64()
    api.QueryUnbiasedInterruptTime(ctypes.byref(ticks))
    return ticks.value / 10_000_000


@functools.cache
def local_zone() -> tzinfo | None:
    """None is the C library's local time, for a TZ such as JST-9 or a zone with no IANA name."""
    import tzlocal  # Only the commands that show a time need it.

    try:
        if chosen := os.environ.get("TZ"):
            return zoneinfo.ZoneInfo(chosen)
        return tzlocal.reload_localzone()
    except (LookupError, ValueError, OSError):
        return None


def reload_zone() -> str:
    global _stamp
    if (stamp := f"{os.environ.get('TZ')} {_zone_setting()}") != _stamp:
        _stamp = stamp
        ctypes.CDLL("ucrtbase")._tzset()
        local_zone.cache_clear()
    return stamp


def _zone_setting() -> list[object]:
    with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _ZONE_KEY) as key:
        values = (winreg.EnumValue(key, index) for index in range(winreg.QueryInfoKey(key)[1]))
        wanted = ("TimeZoneKeyName", "DynamicDaylightTimeDisabled")
        return [value for name, value, _ in values if name in wanted]
