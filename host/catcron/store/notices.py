"""Notifications that no browser has shown yet."""

import msgspec

from catcron.protocol.browser import Notice
from catcron.protocol.errors import clip
from catcron.store.database import Database, as_json

NOTICES_KEPT = 100


class NoticeTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, notice: Notice) -> None:
        notice.title, notice.message = clip(notice.title, 100), clip(notice.message, 300)
        with self._db.transaction():
            self._db.run("INSERT INTO notices (notice) VALUES (?)", as_json(notice))
            self._db.run("DELETE FROM notices WHERE seq <= last_insert_rowid() - ?", NOTICES_KEPT)

    def oldest(self) -> tuple[int, Notice] | None:
        for number, notice in self._db.run("SELECT seq, notice FROM notices ORDER BY seq LIMIT 1"):
            return number, msgspec.json.decode(notice, type=Notice)
        return None

    def withdraw(self, script_id: str, own_id: str) -> None:
        self._db.run(
            "DELETE FROM notices WHERE json_extract(notice, '$.scriptId') = ?"
            " AND json_extract(notice, '$.id') = ?",
            *(script_id, own_id),
        )

    def remove(self, number: int) -> None:
        self._db.run("DELETE FROM notices WHERE seq = ?", number)
