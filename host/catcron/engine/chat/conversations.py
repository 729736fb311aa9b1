"""Finding and keeping conversations. A script finds only its own."""

import itertools
import os

from msgspec.structs import replace

from catcron.agent.chat_history import bounded, rows_of
from catcron.engine.models.memory import past_runs
from catcron.models.messages_format import read_stored
from catcron.protocol.conversations import ChatMessage, Conversation, Setup
from catcron.protocol.errors import clip
from catcron.protocol.jobs.turns import PastRun
from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Task
from catcron.rpc.slices import Sliced
from catcron.store.settings import SettingsFile
from catcron.store.skills import skill_names
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.options.rules import check_model

TITLE_CHARACTERS = 60


def about(task: Task) -> Conversation:
    """A chat about a task's runs. With no built-in tool, it cannot leak or change their data."""
    return Conversation(
        id=task.conversation_id or task.id,
        title=task.name,
        createtime=task.createtime,
        updatetime=task.updatetime,
        model_id=task.model_id,
        own_tools_only=True,
        task_id=task.id,
    )


class Conversations:
    def __init__(self, store: Store, clock: Clock, settings: SettingsFile) -> None:
        self._store = store
        self._table = store.conversations
        self._clock = clock
        self._settings = settings

    def find(self, script_id: str, chat_id: str) -> Conversation | None:
        if stored := self._table.get(script_id, chat_id):
            return stored
        record = self._store.tasks.get(self._table.task_with(chat_id) or "")
        if record is None or record.task.script_id != script_id:
            return None
        return replace(about(record.task), model_id=None)  # It uses whichever model the task has.

    def require(self, script_id: str, chat_id: str) -> Conversation:
        if found := self.find(script_id, chat_id):
            return found
        raise Why.noConversation.error(chat_id, at="id")

    def set_up(self, setup: Setup, known: Conversation | None = None) -> Conversation:
        """A new one, or the known one with the options that were given."""
        if setup.model:
            check_model(self._settings.current(), setup.model, "model")
        if isinstance(setup.skills, list):  # A script names those that would help, as in ScriptCat.
            setup.skills = [name for name in setup.skills if name in skill_names()]
        now = self._clock.now()
        is_held = setup.ephemeral or setup.messages is not None
        chat = known or Conversation(
            setup.id or os.urandom(16).hex(), "", now, now, own_tools_only=is_held
        )
        given = {
            "system": setup.system,
            "model_id": setup.model,
            "max_iterations": setup.max_iterations,
            "skills": setup.skills,
        }
        return replace(chat, **{name: value for name, value in given.items() if value is not None})

    def task_of(self, chat: Conversation) -> Task | None:
        record = self._store.tasks.get(chat.task_id) if chat.task_id else None
        return record.task if record else None

    def runs_of(self, task: Task | None) -> list[PastRun]:
        return past_runs(self._store.runs, task) if task else []

    def with_model(self, chat: Conversation) -> Conversation:
        """With the model that its next turn would use."""
        task = self.task_of(chat)
        chosen = chat.model_id or (task.model_id if task else None)
        return replace(chat, model_id=chosen or self._settings.current().default_model)

    def history(self, script_id: str, chat: Conversation) -> list[ChatMessage]:
        return self._table.messages(script_id, chat.id)

    def keep(self, script_id: str, chat: Conversation, history: list[ChatMessage]) -> None:
        if history and not chat.title:
            chat.title = clip(" ".join(history[0].content[:1000].split()), TITLE_CHARACTERS)
        chat.updatetime = self._clock.now()
        with self._store.transaction():
            self._table.save(script_id, chat, history)

    def forget(self, script_id: str, chat_id: str) -> bool:
        with self._store.transaction():
            return self._table.remove(script_id, chat_id)

    def messages(self, script_id: str, chat: Conversation) -> Sliced[list[ChatMessage]]:
        """A conversation about a task begins with that task's latest runs."""
        rows: list[ChatMessage] = []
        task = self.task_of(chat)
        for past in self.runs_of(task):
            run, time = past.run, past.run.starttime or 0
            ids = map(f"{run.id}-{{}}".format, itertools.count())
            for stored in past.transcript:
                rows += rows_of(read_stored(stored), ids, time)
                yield
            if task and not past.transcript:
                rows.append(ChatMessage(next(ids), "user", task.prompt or task.name, time))
                rows.append(ChatMessage(next(ids), "assistant", run.result or "", time))
            rows = bounded(rows)
            yield
        return rows + self.history(script_id, chat)
