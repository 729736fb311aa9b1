"""What the engine says of itself."""

from catcron.protocol.browser import Family
from catcron.protocol.structs import Data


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
    browsers: list[Family]
    user_scripts_off: list[Family]
    settings_error: str | None = None
    scheduler_error: str | None = None
