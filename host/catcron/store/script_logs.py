"""The newest lines of each script's log."""

from collections.abc import Iterable

from catcron.protocol.errors import clip
from catcron.protocol.script_logs import Level, LogLine
from catcron.protocol.scripts import Script
from catcron.store.database import Table

LINES_KEPT = 1000
LINE_CHARACTERS = 2000


class LogTable(Table):
    def add(self, script: Script, lines: Iterable[tuple[int, Level, str]]) -> None:
        """Each line is its time, its level and its message."""
        with self._db.transaction():
            query = "SELECT max(seq) FROM script_logs WHERE script_id = ?"
            seq = self._db.value(query, script.id) or 0
            for time, level, message in lines:
                seq += 1
                text = clip(message, LINE_CHARACTERS)
                self._db.put("script_logs", script.id, seq, time, level, script.revision, text)
            query = "DELETE FROM script_logs WHERE script_id = ? AND seq <= ?"
            self._db.run(query, script.id, seq - LINES_KEPT)

    def after(self, script: Script, seq: int, limit: int = LINES_KEPT) -> list[LogLine]:
        return self._newest(script, limit, "seq > ?", seq)

    def between(self, script: Script, start: int, end: int | None) -> list[LogLine]:
        return self._newest(script, LINES_KEPT, "time BETWEEN ? AND ifnull(?, time)", start, end)

    def _newest(self, script: Script, limit: int, test: str, *values: object) -> list[LogLine]:
        """Oldest first."""
        query = "SELECT seq, time, level, message, revision FROM script_logs WHERE script_id = ?"
        query += f" AND {test} ORDER BY seq DESC LIMIT ?"
        rows = self._db.run(query, script.id, *values, limit)
        return [
            LogLine(seq, time, level, message, outdated=revision != script.revision)
            for seq, time, level, message, revision in reversed(rows)
        ]
