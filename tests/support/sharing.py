"""Browsers and engines that are slow to start, shared by a group of tests."""

import contextlib
import shutil
import sqlite3


class Shared:
    """Holds what the current group shares. It is closed when the group ends or a test fails."""

    def __init__(self):
        self._opened = {}
        self._closing = contextlib.ExitStack()

    def get(self, opener, *arguments):
        """What the context manager `opener(*arguments)` gives. It is entered on first use."""
        if opener not in self._opened:
            self._opened[opener] = self._closing.enter_context(opener(*arguments))
        return self._opened[opener]

    def close(self):
        self._opened.clear()
        self._closing.close()


def group_of(item):
    mark = item and item.get_closest_marker("xdist_group")
    return mark.args[0] if mark else None


def empty_engine(home):
    """Remove all that a test stored, and leave the engine and its workers running."""
    with contextlib.closing(home.host()) as host:
        for kind in ("script", "task"):
            for item in host.call(f"{kind}.list"):
                host.call(f"{kind}.remove", id=item["id"])
        for skill in list(home.state.glob("skills/*/SKILL.md")):
            host.call("skill.remove", name=skill.parent.name)
    (home.state / "settings.toml").unlink(missing_ok=True)
    shutil.rmtree(home.state / "files", ignore_errors=True)
    # These rows outlive their task, and no method removes them.
    with contextlib.closing(sqlite3.connect(home.state / "catcron.db", timeout=30)) as database:
        database.executescript("DELETE FROM usage; DELETE FROM notices; DELETE FROM outbox")
