"""Stored userscripts, with their recent errors."""

import msgspec

from catcron.protocol.scripts import Problem, Script
from catcron.store.database import Database, as_json

PROBLEMS_KEPT = 20


class Code(msgspec.Struct):
    source: str
    # The text of each `@require`, by its address.
    libraries: dict[str, str]


class ScriptTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def by_token(self) -> dict[str, Script]:
        rows = self._db.run("SELECT token, script FROM scripts ORDER BY rowid")
        return {token: msgspec.json.decode(script, type=Script) for token, script in rows}

    def is_disabled(self, script_id: str | None) -> bool:
        query = "SELECT NOT json_extract(script, '$.enabled') FROM scripts WHERE id = ?"
        return script_id is not None and bool(self._db.value(query, script_id))

    def code(self, script_id: str) -> Code:
        ((source, libraries),) = self._db.run(
            "SELECT source, libraries FROM scripts WHERE id = ?", script_id
        )
        return Code(source, msgspec.json.decode(libraries))

    def save(self, script: Script, token: str, code: Code) -> None:
        self._db.run(
            "INSERT INTO scripts VALUES (?1, ?2, ?3, ?4, ?5)"
            " ON CONFLICT (id) DO UPDATE SET script = ?3, source = ?4, libraries = ?5",
            *(script.id, token, as_json(script), code.source, as_json(code.libraries)),
        )

    def update(self, script: Script) -> None:
        self._db.run("UPDATE scripts SET script = ? WHERE id = ?", as_json(script), script.id)

    def remove(self, script_id: str) -> None:
        self._db.run("DELETE FROM scripts WHERE id = ?", script_id)

    def problems(self, script_id: str) -> list[Problem]:
        query = "SELECT time, message FROM script_problems WHERE script_id = ? ORDER BY rowid DESC"
        return [Problem(*row) for row in self._db.run(query, script_id)]

    def add_problem(self, script_id: str, problem: Problem) -> None:
        self._db.run(
            "REPLACE INTO script_problems VALUES (?, ?, ?)",
            *(script_id, problem.message, problem.time),
        )
        self._db.run(
            "DELETE FROM script_problems WHERE rowid IN (SELECT rowid FROM script_problems"
            " WHERE script_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            *(script_id, PROBLEMS_KEPT),
        )

    def clear_problems(self, script_id: str, message: str | None = None) -> None:
        """With no message, all of them."""
        with self._db.transaction():
            self._db.run(
                "DELETE FROM script_problems WHERE script_id = ? AND message = ifnull(?, message)",
                *(script_id, message),
            )
