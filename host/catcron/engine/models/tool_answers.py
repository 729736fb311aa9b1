"""The engine's part in the tools that are not catcron's own, for the length of a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from catcron.engine.browser.tab import Tab
from catcron.engine.browser.tool_calls import TaskHandlers
from catcron.engine.skills.calls import SkillCalls
from catcron.engine.workers.pool import Answers
from catcron.protocol.skills import AskConfirmed, UseSkillScript
from catcron.protocol.tasks import Task
from catcron.protocol.tools import UseOwnTool
from catcron.scripts.tool_access import ToolAccess
from catcron.store.folder_names import folder_of
from catcron.tasks.listeners import Listeners


class ToolAnswers:
    def __init__(self, servers: Listeners[Any], access: ToolAccess, skills: SkillCalls) -> None:
        self._servers = servers
        self._access = access
        self._skills = skills

    def are_served(self, task: Task) -> bool:
        return bool(self._servers.able(task.id))

    @contextmanager
    def for_run(self, task: Task) -> Iterator[Answers]:
        """The user may have taken a server back since the task was made, or imported the task."""
        self._access.require_servers(task.script_id, task.mcp or [])
        with self.for_skills(task.script_id, folder_of(task)) as answers:
            yield {**answers, UseOwnTool: TaskHandlers(self._servers, task.id).call}

    @contextmanager
    def for_skills(self, script_id: str | None, folder: str) -> Iterator[Answers]:
        """`script_id` is the script whose model is at work. None is the user."""
        tabs: dict[str, Tab] = {}
        try:
            yield {
                AskConfirmed: self._skills.confirmed,
                UseSkillScript: lambda use: self._skills.call(use, script_id, folder, tabs),
            }
        finally:
            for tab in tabs.values():
                tab.close()
