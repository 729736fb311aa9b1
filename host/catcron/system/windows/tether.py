"""Runs a program, and ends its children when it ends.

They would keep its pipes open, and then nobody would see that it had gone.
"""

import subprocess
import sys

assert sys.platform == "win32"

from catcron.system.windows.jobs import join_own_job

if __name__ == "__main__":
    join_own_job()
    try:
        sys.exit(subprocess.call(sys.argv[1:], stdin=0, stdout=1, stderr=2))
    except OSError as error:
        sys.exit(f"{sys.argv[1]}: {error.strerror}")
