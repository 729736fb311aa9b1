"""Messages that wait for their channel. One outlives its run, and goes once it is sent.

One task's messages to one channel form a line. Those behind the first are `held`, until each one
ahead is gone or has reached some of the channel's targets.
"""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from catcron.protocol.channels import ChannelMessage, Shortfall
from catcron.protocol.reasons import Words
from catcron.store.database import Database, Table, as_json

_LINE = "channel = ? AND task_id = ?"
_ERROR: msgspec.json.Decoder[Words | None] = msgspec.json.Decoder(Words | None)


class Parcel(NamedTuple):
    number: int
    channel: str
    task_id: str
    tries: int
    next_try: int
    message: ChannelMessage
    receipts: list[str]
    # The targets that still lack the message ahead of this one.
    lagging: list[str]


class OutboxTable(Table):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        # Called inside the transaction, which may yet be rolled back.
        self.on_add: Callable[[], None] = lambda: None

    def add(
        self, channel: str, task_id: str, message: ChannelMessage, due: int = 0
    ) -> Words | None:
        """Returns the error of the message that holds this one up, if that has failed."""
        query = f"SELECT lagging = '' FROM outbox WHERE {_LINE} ORDER BY seq DESC LIMIT 1"
        is_held = bool(self._db.value(query, channel, task_id))
        query = (
            "INSERT INTO outbox (channel, task_id, held, message, next_try) VALUES (?, ?, ?, ?, ?)"
        )
        self._db.run(query, channel, task_id, is_held, as_json(message), due)
        self.on_add()
        # The channel may be back, so the one in the way is tried at once.
        ahead = f"{_LINE} AND held = 0 AND lagging = ''"
        query = f"UPDATE outbox SET next_try = min(next_try, ?) WHERE {ahead} RETURNING error"
        errors = self._db.column(query, max(message.time, due), channel, task_id)
        return _ERROR.decode(next(filter(None, errors), "null"))

    def channels(self) -> list[str]:
        """Those with a message, found by leaping through the index."""
        query, found = "SELECT min(channel) FROM outbox WHERE channel > ?", [""]
        while following := self._db.value(query, found[-1]):
            found.append(following)
        return found[1:]

    def first(self, channel: str) -> Parcel | None:
        """Of those not held, the one whose next try comes soonest. New ones come first."""
        return self._one("channel = ? AND held = 0 ORDER BY next_try, seq", channel)

    def last_with(self, channel: str, task_id: str, text: str = "") -> Parcel | None:
        """The newest in its line that has this text in its JSON."""
        return self._one(f"{_LINE} AND instr(message, ?) ORDER BY seq DESC", channel, task_id, text)

    def rewrite(self, parcel: Parcel, message: ChannelMessage) -> None:
        self._db.run("UPDATE outbox SET message = ? WHERE seq = ?", as_json(message), parcel.number)

    def _one(self, condition: str, *values: str) -> Parcel | None:
        for *columns, message, receipts, lagging in self._db.run(
            "SELECT seq, channel, task_id, tries, next_try, message, receipts,"
            " (SELECT lagging FROM outbox WHERE channel = this.channel AND task_id = this.task_id"
            "  AND seq < this.seq ORDER BY seq DESC LIMIT 1)"
            f" FROM outbox AS this WHERE {condition} LIMIT 1",
            *values,
        ):
            decoded = msgspec.json.decode(message, type=ChannelMessage)
            return Parcel._make([*columns, decoded, receipts.split(), (lagging or "").split()])
        return None

    def following(self, parcel: Parcel) -> int | None:
        """The number of the next message in its line."""
        query = f"SELECT min(seq) FROM outbox WHERE {_LINE} AND seq > ?"
        number: int | None = self._db.value(query, parcel.channel, parcel.task_id, parcel.number)
        return number

    def count(self, channel: str) -> int:
        return int(self._db.value("SELECT count(*) FROM outbox WHERE channel = ?", channel))

    def latest_error(self, channel: str) -> Words | None:
        """Of a message that is first in its line. Those behind only say that they wait."""
        query = (
            "SELECT error FROM outbox AS this WHERE channel = ? AND held = 0 AND error IS NOT NULL"
            " AND seq = (SELECT min(seq) FROM outbox"
            "  WHERE channel = this.channel AND task_id = this.task_id)"
            " ORDER BY next_try DESC LIMIT 1"
        )
        return _ERROR.decode(self._db.value(query, channel) or "null")

    def keep_receipt(self, parcel: Parcel, receipt: str) -> None:
        query = "UPDATE outbox SET receipts = receipts || ' ' || ? WHERE seq = ?"
        self._db.run(query, receipt, parcel.number)

    def postpone(self, parcel: Parcel, until: int, shortfall: Shortfall) -> None:
        error, lagging = as_json(shortfall.error), " ".join(shortfall.lagging)
        query = "UPDATE outbox SET tries = tries + 1, next_try = ?, error = ?, lagging = ?"
        self._db.run(f"{query} WHERE seq = ?", until, error, lagging, parcel.number)
        if shortfall.lagging:
            self._db.run("UPDATE outbox SET held = 0 WHERE seq = ?", self.following(parcel))
        else:
            behind = f"{_LINE} AND held = 0 AND seq > ?"
            query = f"UPDATE outbox SET held = 1, lagging = '' WHERE {behind}"
            self._db.run(query, parcel.channel, parcel.task_id, parcel.number)

    def make_due(self, channel: str) -> None:
        self._db.run("UPDATE outbox SET next_try = 0 WHERE channel = ? AND next_try > 0", channel)

    def remove(self, parcel: Parcel) -> None:
        self._db.run("DELETE FROM outbox WHERE seq = ?", parcel.number)
        query = "UPDATE outbox SET held = 0, next_try = 0 WHERE seq = ?"
        self._db.run(query, self.following(parcel))
