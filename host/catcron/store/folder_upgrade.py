"""Giving each of the user's tasks a copy of its files, from the folder that all shared up to 0.1.

The shared folder is only read. The work is marked as done last, and no task runs before that, so
after a kill the next engine does it all again.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from catcron.protocol.browser.scripts import Notice
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Task
from catcron.store.folder_names import USER_FOLDER, own_folder
from catcron.store.tables import Store
from catcron.store.workspace import Workspace, files_below, tidy_path
from catcron.system import paths

# A row of `meta`, which a migration adds.
_PENDING = "copy task files"
# What a task had stays whole, even if the quota has been lowered since it was written.
_NO_QUOTA_MB = 10**9
_TOOL_CALLS = """
    SELECT DISTINCT json_extract(part.value, '$.name'), json_extract(part.value, '$.arguments.path')
    FROM runs JOIN steps ON steps.run_id = runs.id, json_each(steps.message, '$.parts') AS part
    WHERE runs.task_id = ? AND json_type(part.value, '$.arguments.path') = 'text'
"""


def copy_task_files(store: Store) -> None:
    if store.database.recall(_PENDING) is None:
        return
    root = Path(paths.workspace_folder(USER_FOLDER))
    shared, present = Workspace(root, _NO_QUOTA_MB), list(files_below(root, strict=False))
    readers: list[tuple[Task, set[str]]] = []
    writers: defaultdict[str, set[str]] = defaultdict(set)
    for task in (record.task for record in store.tasks.everything() if present):
        if task.script_id:
            continue
        calls = store.database.run(_TOOL_CALLS, task.id)
        read = {tidy_path(path) for tool, path in calls if tool == "opfs_read"}
        written = {tidy_path(path) for tool, path in calls if tool == "opfs_write"}
        in_prompt = {path for path in present if is_in_prompt(path, task)}
        _copy(shared, read | written | in_prompt, task)
        readers.append((task, (read | in_prompt) - written))
        for path in written:
            writers[path].add(task.id)
    with store.transaction():
        for task, only_read in readers:
            if from_others := sorted(only_read & writers.keys()):
                store.notices.add(_no_longer_shared(task, from_others[0]))
        store.database.run("DELETE FROM meta WHERE name = ?", _PENDING)


def is_in_prompt(path: str, task: Task) -> bool:
    """As a whole path. A name with no dot or slash would be mistaken for a word."""
    prompt = (task.prompt or task.name) if task.mode == "internal" else ""
    if path not in prompt or not re.search("[./]", path):
        return False
    whole = rf"(?<![\w./-])(\.?/)?{re.escape(path)}(?![\w/-]|\.\w)"
    return re.search(whole, prompt, re.ASCII) is not None


def _copy(shared: Workspace, named: Iterable[str], task: Task) -> None:
    own = Workspace(Path(paths.workspace_folder(own_folder(task.id))), _NO_QUOTA_MB)
    for path in named:
        try:
            data = shared.read(path)
        except CatcronError:  # It is gone, or the task could not read it either.
            continue
        try:
            own.restore(path, data)
        except CatcronError as error:
            problem = f"the files of “{task.name}” could not be copied to its own folder: {error}"
            raise CatcronError("storage", problem) from None


def _no_longer_shared(task: Task, path: str) -> Notice:
    """Otherwise the task would go on reading a copy that never changes."""
    message = (
        f"Tasks no longer share files, so this one has only a copy of “{path}”, which another "
        "task writes. To share again, set the shared folder of both to “user”."
    )
    return Notice(task.name, message, task.id)
