"""The time and the machine's zone."""

import contextlib
import functools
import time
import zoneinfo
from datetime import date, datetime, tzinfo
from importlib import resources

from catcron.protocol.reasons import Why
from catcron.system import clocks
from catcron.text import folded

# In milliseconds. No later time is taken from outside.
YEAR_3000 = 32_503_680_000_000
DAY_MS = 86_400_000


class Clock:
    """The real clock. Tests pass in another."""

    def now(self) -> int:
        return time.time_ns() // 1_000_000

    def steady(self) -> float:
        """Seconds that no one can set, and that stand still during sleep."""
        return clocks.awake_seconds()

    def zone(self) -> tzinfo | None:
        """None is the C library's local time."""
        return clocks.local_zone()

    def zone_stamp(self) -> str:
        """Reload the machine's zone. The result changes when the zone does."""
        return clocks.reload_zone()

    def zone_named(self, name: str | None) -> tzinfo | None:
        if name is None:
            return self.zone()
        return zoneinfo.ZoneInfo(proper_zone_name(name))

    def today(self) -> date:
        return datetime.fromtimestamp(self.now() / 1000, self.zone()).date()


@functools.lru_cache(maxsize=256)
def proper_zone_name(typed: str) -> str:
    """`Asia/Tokyo` for `asia/tokyo`, and `America/New_York` for `New York`."""
    wanted, folder = folded(typed).replace(" ", "_"), resources.files("tzdata")
    names = folder.joinpath("zones").read_text("ascii").split()
    if whole := [name for name in names if name.casefold() == wanted]:
        return whole[0]
    # Only now, since a file system that ignores case would take any spelling.
    with contextlib.suppress(LookupError, ValueError, OSError):
        return zoneinfo.ZoneInfo(typed).key
    # `Etc/GMT+9` is nine hours behind, which nobody who types “GMT+9” means.
    cities = [it for it in names if it.casefold().endswith(f"/{wanted}") and "Etc/" not in it]
    if len({folder.joinpath("zoneinfo", name).read_bytes() for name in cities}) > 1:
        raise Why.severalZones.error(typed, ", ".join(cities), at="timezone")
    if not cities:
        raise Why.unknownZone.error(typed, at="timezone")
    return min(cities, key=lambda name: (name.count("/"), name))
