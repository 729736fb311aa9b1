"""What the engine says of itself."""

from catcron.protocol.browser import Family
from catcron.protocol.structs import Data

# How long runs in progress may take to end when another engine is to take over.
RUN_GRACE_SECONDS = 60


class Hello(Data):
    protocol: int
    version: str
    pid: int
    build: str
    persistent: bool


class EngineStatus(Data):
    home: str
    tasks: int
    scripts: int
    running: int
    # Some task that needs no browser has a next slot, so the engine stays up.
    has_plans: bool
    browsers: list[Family]
    user_scripts_off: list[Family]
    settings_error: str | None = None
    scheduler_error: str | None = None
