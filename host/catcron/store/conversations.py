"""The conversations that scripts have stored. Each goes with its script, and with its task."""

import msgspec

from catcron.protocol.conversations import ChatMessage, Conversation
from catcron.protocol.structs import Data
from catcron.store.database import Table, as_json

CONVERSATIONS_KEPT = 100

_ONE = "script_id = ? AND id = ?"


class ListedConversation(Data):
    id: str
    title: str
    updatetime: int
    messages: int


class ConversationTable(Table):
    def get(self, script_id: str, chat_id: str) -> Conversation | None:
        query = f"SELECT conversation FROM conversations WHERE {_ONE}"
        row = self._db.value(query, script_id, chat_id)
        return msgspec.json.decode(row, type=Conversation) if row else None

    def messages(self, script_id: str, chat_id: str) -> list[ChatMessage]:
        row = self._db.value(f"SELECT messages FROM conversations WHERE {_ONE}", script_id, chat_id)
        return msgspec.json.decode(row or "[]", type=list[ChatMessage])

    def listing(self, script_id: str) -> list[ListedConversation]:
        rows = self._db.run(
            "SELECT id, title, updatetime, length FROM conversations WHERE script_id = ?"
            " ORDER BY updatetime DESC, rowid DESC",
            script_id,
        )
        return [ListedConversation(*row) for row in rows]

    def save(self, script_id: str, chat: Conversation, messages: list[ChatMessage]) -> None:
        """To make room, an empty one goes, or else the one that was used longest ago."""
        listed = chat.title, chat.updatetime, len(messages)
        documents = as_json(chat), as_json(messages)
        self._db.put("conversations", script_id, chat.id, chat.task_id, *listed, *documents)
        others = "script_id = ? AND id != ? ORDER BY length > 0 DESC, updatetime DESC, rowid DESC"
        self._db.trim("conversations", others, script_id, chat.id, keep=CONVERSATIONS_KEPT - 1)

    def remove(self, script_id: str, chat_id: str) -> bool:
        query = f"DELETE FROM conversations WHERE {_ONE} RETURNING 1"
        return bool(self._db.run(query, script_id, chat_id))

    def task_with(self, chat_id: str) -> str | None:
        """The id of the task that has this `conversationId`."""
        query = "SELECT id FROM tasks WHERE json_extract(task, '$.conversationId') = ?"
        task_id: str | None = self._db.value(query, chat_id)
        return task_id
