"""Finding the stored task that an imported one would repeat."""

from catcron.protocol.archive import SavedTask
from catcron.store.tasks import Record, TaskTable


def twin_of(saved: SavedTask, tasks: TaskTable) -> Record | None:
    """The one that the same `create` call would find. A staged task has its fingerprint."""
    task = saved.task
    if task.key:
        return tasks.with_key(task.script_id, task.key)
    return tasks.with_fingerprint(task.script_id, saved.fingerprint or "")
