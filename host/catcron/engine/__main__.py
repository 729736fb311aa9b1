"""An engine started by `system.link`, which hands over the lock."""

import gc
import sys

# What importing makes is never garbage, so looking through it would only cost time, now and later.
gc.disable()
# asyncio loads this if it can, and the engine opens no connection that could use it.
sys.modules["ssl"] = None  # type: ignore[assignment]

from catcron.engine.server import run_engine  # noqa: E402
from catcron.system.lock import leave_starter, start_engine  # noqa: E402

gc.freeze()
# By default, a burst of runs is looked through again and again while all of it is still in use.
gc.set_threshold(10_000)
gc.enable()
lock = leave_starter(int(sys.argv[1]))
if run_engine(persistent=False) == "upgraded":
    start_engine(lock)
