"""An engine started by `system.link`, which hands over the lock."""

import sys

from catcron.engine.server import run_engine
from catcron.system.lock import keep_from_children

keep_from_children(int(sys.argv[1]))
run_engine(persistent=False)
