"""The time and the machine's zone."""

import time
import zoneinfo
from datetime import date, datetime, tzinfo

from catcron.protocol.errors import CatcronError, clip
from catcron.system import clocks


class Clock:
    """The real clock. Tests pass in another."""

    def now(self) -> int:
        return time.time_ns() // 1_000_000

    def steady(self) -> float:
        """Seconds that no one can set, and that stand still during sleep."""
        return clocks.awake_seconds()

    def zone(self) -> tzinfo | None:
        """None is the C library's local time, which understands every form of TZ."""
        return None

    def zone_stamp(self) -> str:
        """Reload the machine's zone. The result changes when the zone does."""
        return clocks.reload_zone()

    def zone_named(self, name: str | None) -> tzinfo | None:
        if name is None:
            return self.zone()
        try:
            return zoneinfo.ZoneInfo(name)
        except (LookupError, ValueError, OSError):
            raise CatcronError(
                "invalidParams", f"timezone: “{clip(name)}” is not an IANA name like Asia/Tokyo"
            ) from None

    def today(self) -> date:
        return datetime.fromtimestamp(self.now() / 1000, self.zone()).date()
