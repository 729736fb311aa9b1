"""Messages that wait for their channel. One outlives its run, and goes once it is sent."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from catcron.protocol.channels import Message
from catcron.store.database import Database, as_json


class Parcel(NamedTuple):
    number: int
    channel: str
    tries: int
    next_try: int
    message: Message


class OutboxTable:
    def __init__(self, database: Database) -> None:
        self._db = database
        # Called inside the transaction, which may yet be rolled back.
        self.on_add: Callable[[], None] = lambda: None

    def add(self, channel: str, message: Message) -> None:
        query = "INSERT INTO outbox (channel, message) VALUES (?, ?)"
        self._db.run(query, channel, as_json(message))
        self.on_add()

    def channels(self) -> list[str]:
        """Those with a message, found by leaping through the index."""
        query, found = "SELECT min(channel) FROM outbox WHERE channel > ?", [""]
        while following := self._db.value(query, found[-1]):
            found.append(following)
        return found[1:]

    def first(self, channel: str) -> Parcel | None:
        """The one whose next try comes soonest. New ones come first, oldest first."""
        for *columns, message in self._db.run(
            "SELECT seq, channel, tries, next_try, message FROM outbox WHERE channel = ?"
            " ORDER BY next_try, seq LIMIT 1",
            channel,
        ):
            return Parcel._make([*columns, msgspec.json.decode(message, type=Message)])
        return None

    def count(self, channel: str) -> int:
        return int(self._db.value("SELECT count(*) FROM outbox WHERE channel = ?", channel))

    def latest_error(self, channel: str) -> str | None:
        query = "SELECT error FROM outbox WHERE channel = ? ORDER BY next_try DESC LIMIT 1"
        error: str | None = self._db.value(query, channel)
        return error

    def postpone(self, number: int, until: int, error: str) -> None:
        query = "UPDATE outbox SET tries = tries + 1, next_try = ?, error = ? WHERE seq = ?"
        self._db.run(query, until, error, number)

    def make_due(self, channel: str) -> None:
        self._db.run("UPDATE outbox SET next_try = 0 WHERE channel = ? AND next_try > 0", channel)

    def remove(self, number: int) -> None:
        self._db.run("DELETE FROM outbox WHERE seq = ?", number)
