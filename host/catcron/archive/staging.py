"""An import that has been checked: a folder of files with one small piece of JSON on each line.

Adding a piece that is already there changes nothing, so after a kill all can be applied again.
"""

from typing import Any

from catcron.protocol.archive import (
    FolderFile,
    SavedScript,
    SavedSkill,
    SavedTask,
    SavedValue,
    Secret,
)
from catcron.protocol.scripts import Header
from catcron.protocol.structs import Data
from catcron.protocol.user_config import UserConfig

HEAD = "head.json"
# For the engine.
ROWS = "rows.jsonl"
# For a worker.
FILES = "files.jsonl"


class Head(Data):
    settings: dict[str, Any]
    secrets: list[Secret]
    # The skills that were not here before this import.
    new_skills: list[str] = []
    warnings: list[str] = []


class Piece(Data):
    """It has one of the first five."""

    script: SavedScript | None = None
    value: SavedValue | None = None
    task: SavedTask | None = None
    file: FolderFile | None = None
    skill: SavedSkill | None = None
    # Of the script.
    header: Header | None = None
    config: UserConfig | None = None
    # The task stands in for the one that installing its script makes from `@crontab`.
    replaces_own_task: bool = False
