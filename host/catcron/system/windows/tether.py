"""Runs a program, and ends its children when it ends.

They would keep its pipes open, and then nobody would see that it had gone.
"""

import os
import subprocess
import sys
import threading

assert sys.platform == "win32"

from catcron.system.lines import pass_on
from catcron.system.windows.jobs import join_own_job

POLL_SECONDS = 0.1
LAST_WORDS_SECONDS = 0.3

if __name__ == "__main__":
    join_own_job()
    try:
        program = subprocess.Popen(sys.argv[1:], stdin=0, stdout=subprocess.PIPE, stderr=2)
    except OSError as error:
        sys.exit(f"{sys.argv[1]}: {error.strerror}")
    passing = threading.Thread(target=pass_on, args=[program.stdout], daemon=True)
    passing.start()
    while passing.is_alive() and program.poll() is None:
        passing.join(POLL_SECONDS)
    passing.join(LAST_WORDS_SECONDS)
    os._exit(program.poll() or 0)
