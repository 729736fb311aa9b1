"""What an export holds, and the jobs that write and read one."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from catcron.protocol.edits import Edits
from catcron.protocol.exposure import Exposure
from catcron.protocol.reasons import Words
from catcron.protocol.results import Number
from catcron.protocol.scripts import Allowed, Header
from catcron.protocol.structs import Data, Params, Request
from catcron.protocol.targets import Learned
from catcron.protocol.tasks import Instant, Task

# Scripts and tasks alone keep the first format.
PLAIN_FORMAT = 1
FULL_FORMAT = 3
# Up to this one, all the user's tasks shared the user's folder.
LAST_FORMAT_WITH_ONE_FOLDER = 2


class SavedScript(Data):
    source: str
    enabled: bool
    origin: str | None = None
    libraries: dict[str, str] = {}
    allowed: Allowed | None = None
    # Those of its grave grants and its `@storageName` that the user has confirmed.
    confirmed: list[str] = []
    edited: bool | None = None
    # The text, with the user's edits, that an update replaced.
    earlier_source: str | None = None


class SavedTask(Data):
    task: Task
    # With these, the script's next `create` finds this task and makes no second one.
    fingerprint: str | None = None
    asked_by: str | None = None
    superseded: bool = False
    # What `@every` counts from.
    schedule_set_at: int = 0
    # With these, the script's next update leaves the user's edits alone.
    edits: Edits | None = None
    has_successor: bool = False
    # The text that its watch last saw.
    watched: str | None = None
    # The clues of its watch's and its steps' targets.
    learned: dict[Literal["watch", "steps", "mend"], Learned] = {}


class SavedSeries(Data):
    task_id: str
    name: str
    samples: Annotated[list[tuple[Instant, Number]], Meta(max_length=100_000)]
    text: str | None = None


class SavedValue(Data):
    script_id: str
    name: str
    # As JSON text.
    value: str


class FolderFile(Data):
    path: str
    data: bytes
    # At most one of these three says whose it is. With none, it is in the folder “user”.
    script_id: str | None = None
    task_id: str | None = None
    folder: str | None = None


class SavedSkill(Data):
    files: dict[str, bytes]


class Secret(Data):
    """Something that an export names and does not hold."""

    kind: Literal[
        "key",
        "search",
        "variable",
        "channel",
        "password",
        "mcp",
        "step",
        "task",
        "skillTask",
        "values",
        "locked",
    ]
    name: str
    # The script of a password or a task, or the table that names a variable.
    owner: str | None = None


class Archive(Params, omit_defaults=True):
    format: Annotated[int, Meta(ge=1)]
    scripts: list[SavedScript]
    tasks: list[SavedTask]
    # Under the file's own keys.
    settings: dict[str, Any] = {}
    secrets: list[Secret] = []
    values: list[SavedValue] = []
    files: list[FolderFile] = []
    skills: list[SavedSkill] = []
    series: list[SavedSeries] = []


class Imported(Data):
    scripts: int
    tasks: int
    already_here: int
    settings: int = 0
    values: int = 0
    files: int = 0
    skills: int = 0
    # What must be entered again, and how.
    secrets: list[str] = []
    warnings: list[str] = []


class BackupScript(Data):
    header: Header
    enabled: bool
    values: int
    # Those of its libraries and resources that the backup lacks.
    downloads: list[str]
    exposure: Exposure | None


class LeftOut(Data):
    name: str
    why: Words


class BackupReview(Data):
    """What importing another manager's backup would add."""

    scripts: list[BackupScript] = []
    # Each as its name and its address.
    models: list[tuple[str, str]] = []
    servers: list[tuple[str, str]] = []
    tasks: list[Task] = []
    left_out: list[LeftOut] = []


class Present(Data):
    """What is here already, and so is not taken from a backup."""

    scripts: list[str]
    models: list[str]
    servers: list[str]


class ReviewBackup(Request[BackupReview]):
    wire_name = "archive.reviewBackup"
    path: str
    present: Present


class WriteExport(Request[None]):
    wire_name = "archive.write"
    path: str
    everything: bool


class StageImport(Request[None]):
    """Check all of an export, and lay it out in a folder as `archive.staging` describes."""

    wire_name = "archive.stage"
    path: str
    folder: str
    present: Present


class PlaceFiles(Request[Imported]):
    """Put the files and skills of a staged import in their places."""

    wire_name = "archive.placeFiles"
    folder: str
    quota_mb: int
