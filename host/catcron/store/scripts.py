"""Stored userscripts, with their recent errors."""

import os

import msgspec

from catcron.protocol.reasons import Reason
from catcron.protocol.scripts import Problem, Script
from catcron.rpc.slices import Sliced
from catcron.store.database import Table, as_json

PROBLEMS_KEPT = 20
PIECE_CHARACTERS = 500_000
PIECES_AT_ONCE = 3
_CODE_IN_USE = (
    "SELECT code FROM scripts"
    " UNION ALL SELECT ifnull(json_extract(script, '$.earlierCode'), '') FROM scripts"
)


class Code(msgspec.Struct):
    source: str
    # The text of each `@require`, by its address.
    libraries: dict[str, str]


class ScriptTable(Table):
    def by_token(self) -> dict[str, Script]:
        rows = self._db.run("SELECT token, script FROM scripts ORDER BY rowid")
        return {token: msgspec.json.decode(script, type=Script) for token, script in rows}

    def is_disabled(self, script_id: str | None) -> bool:
        query = "SELECT NOT json_extract(script, '$.enabled') FROM scripts WHERE id = ?"
        return script_id is not None and bool(self._db.value(query, script_id))

    def code(self, script_id: str) -> Code:
        return Code(self._part(self.code_key(script_id), "source"), self.libraries(script_id))

    def libraries(self, script_id: str) -> dict[str, str]:
        text = self._part(self.code_key(script_id), "libraries")
        return msgspec.json.decode(text, type=dict[str, str])

    def earlier_source(self, script: Script) -> str | None:
        return script.earlier_code and self._part(script.earlier_code, "source")

    def add_code(self, code: Code) -> Sliced[str]:
        """A long text gets a commit for each piece. Returns the key that `save` takes."""
        key = os.urandom(8).hex()
        pieces = (
            (part, text[start : start + PIECE_CHARACTERS])
            for part, text in {"source": code.source, "libraries": as_json(code.libraries)}.items()
            for start in range(0, len(text), PIECE_CHARACTERS)
        )
        while True:
            with self._db.transaction():
                for part, piece in pieces:
                    self._db.put("code_pieces", key, part, piece)
                    if len(piece) == PIECE_CHARACTERS:
                        break
                else:
                    return key
            yield

    def code_key(self, script_id: str) -> str:
        return str(self._db.value("SELECT code FROM scripts WHERE id = ?", script_id))

    def drop_code(self, key: str) -> Sliced[None]:
        """Unless a script has it, as when the change that replaced it was undone."""
        if self._db.value(f"SELECT ? IN ({_CODE_IN_USE})", key):
            return
        some = "SELECT rowid FROM code_pieces WHERE code = ? LIMIT ?"
        delete = f"DELETE FROM code_pieces WHERE rowid IN ({some}) RETURNING 1"
        while len(self._db.run(delete, key, PIECES_AT_ONCE)) == PIECES_AT_ONCE:
            yield

    def drop_unused_code(self) -> None:
        """What a failure or a kill has left. No install may be under way."""
        with self._db.transaction():
            self._db.run(f"DELETE FROM code_pieces WHERE code NOT IN ({_CODE_IN_USE})")

    def save(self, script: Script, token: str, code_key: str) -> None:
        insert = "INSERT INTO scripts VALUES (?1, ?2, ?3, ?4)"
        query = f"{insert} ON CONFLICT (id) DO UPDATE SET script = ?3, code = ?4"
        self._db.run(query, script.id, token, as_json(script), code_key)

    def update(self, script: Script) -> None:
        self._db.run("UPDATE scripts SET script = ? WHERE id = ?", as_json(script), script.id)

    def remove(self, script_id: str) -> None:
        self._db.run("DELETE FROM scripts WHERE id = ?", script_id)

    def problems(self, script_id: str) -> list[Problem]:
        query = "SELECT time, message, reason FROM script_problems WHERE script_id = ?"
        return [
            Problem(time, message, msgspec.json.decode(reason, type=Reason | None))
            for time, message, reason in self._db.run(f"{query} ORDER BY rowid DESC", script_id)
        ]

    def add_problem(self, script_id: str, problem: Problem) -> None:
        reason, newest_first = as_json(problem.reason), "script_id = ? ORDER BY rowid DESC"
        self._db.put("script_problems", script_id, problem.message, problem.time, reason)
        self._db.trim("script_problems", newest_first, script_id, keep=PROBLEMS_KEPT)

    def clear_problems(self, script_id: str, message: str | None = None) -> None:
        """With no message, all of them."""
        query = "DELETE FROM script_problems WHERE script_id = ? AND message = ifnull(?, message)"
        with self._db.transaction():
            self._db.run(query, script_id, message)

    def _part(self, key: str, part: str) -> str:
        query = "SELECT piece FROM code_pieces WHERE code = ? AND part = ? ORDER BY rowid"
        return "".join(self._db.column(query, key, part))
