"""A worker's side of `spawn`."""

import sys

if sys.platform == "win32":
    from catcron.system.windows.lifeline import attach_to_engine, wait_for_the_end
else:
    from catcron.system.posix.lifeline import attach_to_engine, wait_for_the_end

__all__ = ["attach_to_engine", "wait_for_the_end"]
