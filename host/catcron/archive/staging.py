"""An import that has been checked: a folder of files with one small piece of JSON on each line.

Adding a piece that is already there changes nothing, so after a kill all can be applied again.
"""

from typing import Any

from catcron.protocol import archive
from catcron.protocol.mcp import McpServer
from catcron.protocol.scripts import Header
from catcron.protocol.structs import Data
from catcron.protocol.user_config import UserConfig
from catcron.store.tasks import Record, TaskTable

HEAD = "head.json"
# For the engine.
ROWS = "rows.jsonl"
# For a worker.
FILES = "files.jsonl"


class Head(Data):
    settings: dict[str, Any]
    secrets: list[archive.Secret]
    # The skills that were not here before this import.
    new_skills: list[str] = []
    warnings: list[str] = []
    # From a backup that the user has reviewed. Each is at an address, and none is a command.
    servers: dict[str, McpServer] = {}


class Piece(Data):
    """It has one of the first six."""

    script: archive.SavedScript | None = None
    value: archive.SavedValue | None = None
    task: archive.SavedTask | None = None
    file: archive.FolderFile | None = None
    skill: archive.SavedSkill | None = None
    series: archive.SavedSeries | None = None
    # Of the script.
    header: Header | None = None
    config: UserConfig | None = None
    # The task stands in for the one that installing its script makes from `@crontab`.
    replaces_own_task: bool = False


def twin_of(saved: archive.SavedTask, tasks: TaskTable) -> Record | None:
    """The stored task that a staged one repeats: that which the same `create` would find."""
    task = saved.task
    if task.key:
        return tasks.with_key(task.keeper, task.key)
    return tasks.with_fingerprint(task.keeper, saved.fingerprint or "")
