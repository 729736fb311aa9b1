"""A stored task gets a copy of the files that it named in the folder that all tasks shared."""

from pathlib import Path

import pytest

from catcron.protocol.errors import CatcronError
from catcron.store import workspace
from catcron.store.folder_names import USER_FOLDER, folder_of
from catcron.store.folder_upgrade import copy_task_files, is_in_prompt
from catcron.system import paths
from tests.support.model import call, say


def held(folder):
    root = Path(paths.workspace_folder(folder))
    return {path: (root / path).read_text() for path in workspace.files_below(root)}


@pytest.fixture
def stored(bench, model):
    """Three tasks that have run in one folder, as the migration finds them."""
    runs = {
        "writer": call("opfs_write", path="/notes/a.md", content="a")
        + call("opfs_write", path="b.md", content="b")
        + call("opfs_write", path="../out", content="x"),
        "reader": call("opfs_read", path="notes\\a.md") + call("opfs_read", path="gone"),
        "lister": call("opfs_list") + call("opfs_read", path=7),
    }
    tasks = {}
    for name, calls in runs.items():
        model.script(calls, say("Done."))
        bench.run(task := bench.create(name, folder="user"))
        task.folder = None
        tasks[name] = task
    bench.store.database.run("UPDATE tasks SET task = json_remove(task, '$.folder')")
    bench.store.database.remember("copy task files", "")
    return tasks


def check(stored):
    assert held(USER_FOLDER) == {"b.md": "b", "notes/a.md": "a"}
    assert {name: held(folder_of(task)) for name, task in stored.items()} == {
        "writer": {"b.md": "b", "notes/a.md": "a"},
        "reader": {"notes/a.md": "a"},
        "lister": {},
    }


def test_it_happens_once_and_a_task_that_read_another_s_file_is_named(bench, stored):
    copy_task_files(bench.store)
    check(stored)
    [notice] = bench.store.notices.oldest_backlog().notices.values()
    assert (notice.title, "“notes/a.md”" in notice.message) == ("reader", True)

    Path(paths.workspace_folder(folder_of(stored["reader"])), "notes/a.md").write_text("newer")
    copy_task_files(bench.store)
    assert held(folder_of(stored["reader"])) == {"notes/a.md": "newer"}


@pytest.mark.parametrize("copies", range(3))
def test_one_that_is_cut_short_is_finished_at_the_next_start(bench, stored, monkeypatch, copies):
    writes = iter([workspace.write_atomically] * copies)

    def fill_the_disk(path, data):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(workspace, "write_atomically", lambda *a: next(writes, fill_the_disk)(*a))
        with pytest.raises(CatcronError, match=r"could not be copied.*No space"):
            copy_task_files(bench.store)
    copy_task_files(bench.store)
    check(stored)


@pytest.mark.parametrize(
    ("prompt", "is_named"),
    [
        ("Update list.md.", True),
        ("結果をlist.mdに保存", True),
        ("Read `/list.md`", True),
        ("Read old-list.md, a/list.md and list.md.bak", False),
    ],
)
def test_a_prompt_names_a_file_only_by_its_whole_path(bench, prompt, is_named):
    assert is_in_prompt("list.md", bench.create(prompt=prompt)) is is_named
