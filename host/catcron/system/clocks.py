"""The clocks and the zone of this machine."""

import sys

if sys.platform == "win32":
    from catcron.system.windows.clocks import awake_seconds, local_zone, reload_zone
else:
    from catcron.system.posix.clocks import awake_seconds, local_zone, reload_zone

__all__ = ["awake_seconds", "local_zone", "reload_zone"]
