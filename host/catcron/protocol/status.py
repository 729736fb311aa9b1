"""What the engine says of itself."""

from catcron.protocol.browser.tabs import Family
from catcron.protocol.reasons import Reason
from catcron.protocol.structs import Data

# Raised, here and in the extension's main.js, whenever what passes between the two changes.
PROTOCOL = 2
MISMATCH = "The extension and the host are from different releases"
MISMATCH_CURE = (
    "Reload the extension on the browser's page of extensions. "
    "If that is not enough, install the newer release and reload it again."
)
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
    # The browsers whose extension was refused.
    mismatched: list[Family]
    settings_error: str | None = None
    scheduler_error: str | None = None
    scheduler_reason: Reason | None = None
