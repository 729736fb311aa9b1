"""The warning that one task can both read what is private and send it anywhere."""

from typing import Literal

from catcron.protocol.structs import Data, Params
from catcron.protocol.tasks import Mode, Skills

Reading = Literal["pages", "mcp", "skills", "folder"]
Sending = Literal["fetch", "acts", "tools", "mcp", "skills", "folder"]


class Exposure(Data):
    reads: list[Reading]
    sends: list[Sending]


class WatchPowers(Params, forbid_unknown_fields=False, omit_defaults=True):
    browser: bool | None = None


class Powers(Params, forbid_unknown_fields=False, omit_defaults=True):
    """What counts of a task, or of a form that is still being filled in."""

    mode: Mode = "internal"
    script_id: str | None = None
    watch: WatchPowers | None = None
    steps: list[object] | None = None
    skills: Skills | None = None
    mcp: list[str] | None = None
    tools: list[object] | None = None
    browser_hosts: list[str] | None = None
    browser_acts: bool | None = None
    folder: str | None = None
