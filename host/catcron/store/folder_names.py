"""Which folder of files belongs to whom. A script's folder is named by the script's id."""

import hashlib
import re
from pathlib import Path

from catcron.protocol.tasks import FOLDER_NAME, Task
from catcron.system import paths

# For the user's calls that name no task or script. Up to 0.1, all the user's tasks wrote there.
USER_FOLDER = "user"
_SHARED = "shared-"
_ID = "[0-9a-f]{16}"
# Every name that this module gives.
ANY_FOLDER = rf"{USER_FOLDER}|(task-)?{_ID}|{_SHARED}{FOLDER_NAME}"


def folder_of(task: Task) -> str:
    """The one that its runs read and write."""
    return task.script_id or (shared_folder(task.folder) if task.folder else own_folder(task.id))


def own_folder(task_id: str) -> str:
    # An imported task's id may be any text, such as "../x".
    is_plain = re.fullmatch(_ID, task_id)
    return f"task-{task_id if is_plain else hashlib.sha256(task_id.encode()).hexdigest()[:16]}"


def shared_folder(name: str) -> str:
    """The prefix keeps a name from ever meaning a script's or a task's own folder."""
    return name if name == USER_FOLDER else _SHARED + name


def shared_names() -> list[str]:
    """Of the shared folders on disk but the user's, whether or not a task still uses them."""
    found = Path(paths.files_folder()).glob(f"{_SHARED}*")
    names = (each.name.removeprefix(_SHARED) for each in found)
    return sorted(name for name in names if re.fullmatch(FOLDER_NAME, name))
