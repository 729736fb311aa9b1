"""An engine started by `system.link`, which hands over the lock."""

import sys

from catcron.engine.server import run_engine
from catcron.system.lock import leave_starter

leave_starter(int(sys.argv[1]))
run_engine(persistent=False)
