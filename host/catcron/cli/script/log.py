"""`catcron script log`, and following a log for `script add --watch`."""

import time
from typing import Any

from catcron.cli.arguments import flag
from catcron.cli.output import AsJson, local_time, print_json, say_text
from catcron.cli.script.lookup import Reference, find_script
from catcron.protocol.errors import CatcronError
from catcron.rpc.client import ask

POLL_SECONDS = 0.2


class LogFollower:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._printed: dict[str, int] = {}

    def skip_past(self, script_id: str) -> None:
        """Leave out what was written before now, unless this log is being followed already."""
        if script_id not in self._printed:
            newest = ask("script.log", {"id": script_id, "limit": 1})
            self._printed[script_id] = newest[0]["seq"] if newest else 0

    def print_new(self, script_id: str) -> None:
        after = self._printed.setdefault(script_id, 0)
        try:
            lines = ask("script.log", {"id": script_id, "after": after})
        except CatcronError as error:
            if error.code == "notFound":
                del self._printed[script_id]  # If it is installed again, its log starts afresh.
            raise
        for line in lines:
            self._printed[script_id] = line["seq"]
            if self._as_json:
                print_json(line, indent=None)
            else:
                say_text(in_words(line))


def in_words(line: dict[str, Any]) -> str:
    """Further lines of a message are indented, so that none can pass for another entry."""
    message = line["message"].replace("\n", "\n    ")
    return f"{local_time(line['time'])}  {line['level']:5}  {message}"


def log(
    reference: Reference,
    follow: bool = flag("--follow", "Go on until Ctrl-C.", "-f"),
    as_json: AsJson = False,
) -> None:
    """Print a script's log, with its errors."""
    script_id, follower = find_script(reference)["id"], LogFollower(as_json)
    follower.print_new(script_id)
    while follow:
        time.sleep(POLL_SECONDS)
        follower.print_new(script_id)
