"""Starting a worker with a line to it, and ending it together with all that it started."""

import sys

if sys.platform == "win32":
    from catcron.system.windows.spawn import kill_with_children, memory_of, start_worker
else:
    from catcron.system.posix.spawn import kill_with_children, memory_of, start_worker

__all__ = ["kill_with_children", "memory_of", "start_worker"]
