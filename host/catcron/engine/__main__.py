"""An engine started by `catcron.link`, which hands over the lock's descriptor."""

import os
import sys

from catcron.engine.server import run_engine

os.set_inheritable(int(sys.argv[1]), False)
run_engine(persistent=False)
