"""What a script has written with `GM_log` or `console`, and its errors among that."""

from typing import Literal

from catcron.protocol.structs import Data

Level = Literal["debug", "info", "warn", "error"]


class LogLine(Data):
    # Counts up within its script.
    seq: int
    time: int
    level: Level
    message: str
    # The script has been changed since, so a line number in the message may no longer fit.
    outdated: bool = False
