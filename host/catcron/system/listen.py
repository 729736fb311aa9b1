"""The engine's end of the private line that `link` connects to."""

import sys

if sys.platform == "win32":
    from catcron.system.windows.listen import Listener, enter_home, new_loop
else:
    from catcron.system.posix.listen import Listener, enter_home, new_loop

__all__ = ["Listener", "enter_home", "new_loop"]
