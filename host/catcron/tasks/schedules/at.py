"""`@at 2027-01-05T15:00`: once."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why
from catcron.tasks.schedules.base import Language, Schedule, invalid
from catcron.tasks.schedules.cron_times import first_instant_of

# With the fraction that JavaScript's toISOString() writes.
_MOMENT = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)[t ](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?"
    r" ?(z|[+-]\d\d(?::?[0-5]\d)?)?",
    re.ASCII,
)
_YEARS = range(1971, 3000)
_WORDS = {
    "en": "Once, on {0:%Y-%m-%d} at {1}",
    "ja": "{0.year}年{0.month}月{0.day}日 {1} に1回のみ",
    "zh": "仅一次：{0.year}年{0.month}月{0.day}日 {1}",
}


@dataclass(frozen=True)
class At(Schedule):
    # With no offset of its own, it is in the task's zone.
    moment: datetime

    @classmethod
    def read(cls, text: str) -> "At":
        found = _MOMENT.fullmatch(text)
        if not found:
            raise invalid(Why.badAt(text))
        *numbers, offset = found.groups("")
        iso = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*(int(each or 0) for each in numbers))
        try:
            moment = datetime.fromisoformat(iso + offset.upper())
        except ValueError as error:
            raise invalid(f"“{clip(text)}” is not a real time: {error}") from None
        if moment.year not in _YEARS:
            raise invalid(Why.yearOutOfRange(_YEARS[0], _YEARS[-1]))
        return cls(moment)

    def slot_after(self, time: int, zone: tzinfo | None, set_at: int) -> int | None:
        moment = self.moment
        slot = 1000 * (int(moment.timestamp()) if moment.tzinfo else first_instant_of(moment, zone))
        return slot if slot > time else None

    def check_is_ahead(self, now: int, zone: tzinfo | None) -> None:
        if self.slot_after(now, zone, now) is None:
            there = datetime.fromtimestamp(now // 1000, self.moment.tzinfo or zone)
            raise invalid(Why.timePassed(self.moment, there))

    def words(self, language: Language) -> str:
        time = f"{self.moment:%H:%M:%S}".removesuffix(":00")
        offset = f" {self.moment.tzname()}" if self.moment.tzinfo else ""
        return _WORDS[language].format(self.moment, time + offset)
