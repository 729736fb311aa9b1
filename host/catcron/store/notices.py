"""Notifications that no browser has shown yet."""

from typing import NamedTuple

import msgspec

from catcron.protocol.browser.scripts import Notice
from catcron.protocol.errors import clip
from catcron.protocol.reasons import clip_words, reason_in
from catcron.store.database import Table, as_json

# For each source. Older ones are only counted.
NOTICES_KEPT = 100


class Backlog(NamedTuple):
    """What one source has waiting, oldest first. A script is a source, and so are all tasks."""

    notices: dict[int, Notice]
    total: int


class NoticeTable(Table):
    def add(self, notice: Notice) -> None:
        notice.title, words = clip(notice.title, 100), clip_words(notice.message, 300)
        notice.message, notice.reason = str(words), reason_in(words)
        source = notice.script_id or ""
        with self._db.transaction():
            excess = "SELECT seq FROM notices WHERE source = ? ORDER BY seq DESC LIMIT -1 OFFSET ?"
            query = f"DELETE FROM notices WHERE seq IN ({excess}) RETURNING stands_for"
            dropped = self._db.column(query, source, NOTICES_KEPT - 1)
            query = "INSERT INTO notices (notice, source, stands_for) VALUES (?, ?, ?)"
            self._db.run(query, as_json(notice), source, 1 + sum(dropped))

    def oldest_backlog(self, only_scripts: bool = False) -> Backlog | None:
        rows = self._db.run(
            "SELECT seq, notice, stands_for FROM notices"
            " WHERE source = (SELECT source FROM notices WHERE source != '' OR NOT ?"
            " ORDER BY seq LIMIT 1) ORDER BY seq",
            only_scripts,
        )
        notices = {number: msgspec.json.decode(text, type=Notice) for number, text, _ in rows}
        return Backlog(notices, sum(row[2] for row in rows)) if rows else None

    def withdraw(self, script_id: str, own_id: str) -> None:
        query = "DELETE FROM notices WHERE source = ? AND json_extract(notice, '$.id') = ?"
        self._db.run(query, script_id, own_id)

    def remove(self, numbers: list[int]) -> None:
        query = "DELETE FROM notices WHERE seq IN (SELECT value FROM json_each(?))"
        self._db.run(query, as_json(numbers))
