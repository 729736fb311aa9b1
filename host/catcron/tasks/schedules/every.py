"""`@every 90m`: by elapsed time, counted from when the schedule was set."""

import re
from dataclasses import dataclass
from datetime import tzinfo
from fractions import Fraction

from catcron.protocol.reasons import Why
from catcron.tasks.schedules.base import Language, Schedule, invalid

LONGEST_DAYS = 3660
_SECONDS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_AMOUNT = re.compile(
    r"([0-9]{1,12}(?:\.[0-9]{1,6})?) ?"
    r"(days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)(?![a-z]),? ?"
)
_UNITS = {
    "ja": {"day": "日", "hour": "時間", "minute": "分", "second": "秒"},
    "zh": {"day": "天", "hour": "小时", "minute": "分钟", "second": "秒"},
}


@dataclass(frozen=True)
class Every(Schedule):
    seconds: int

    @classmethod
    def read(cls, interval: str) -> "Every":
        seconds = read_duration(interval)
        if seconds is None:
            raise invalid(Why.badEvery(interval))
        if not 1 <= seconds <= LONGEST_DAYS * _SECONDS["day"]:
            raise invalid(Why.everyOutOfRange(LONGEST_DAYS))
        return cls(seconds)

    @property
    def repeats_within_a_minute(self) -> bool:
        return self.seconds < 60

    def slot_after(self, time: int, zone: tzinfo | None, set_at: int) -> int:
        step = self.seconds * 1000
        return set_at + (max(time - set_at, 0) // step + 1) * step

    def words(self, language: Language) -> str:
        amounts, left = {}, self.seconds
        for unit, size in _SECONDS.items():
            amounts[unit], left = divmod(left, size)
        parts = [(count, unit) for unit, count in amounts.items() if count]
        if language != "en":
            length = " ".join(f"{count} {_UNITS[language][unit]}" for count, unit in parts)
            return f"{length}ごと" if language == "ja" else f"每 {length}"
        if len(parts) == 1 and parts[0][0] == 1:
            return f"Every {parts[0][1]}"
        return "Every " + " ".join(f"{count} {unit}{'s' * (count > 1)}" for count, unit in parts)


def read_duration(text: str) -> int | None:
    """The seconds in tidy text such as `1h30m` or `20 minutes`, if they are a whole number."""
    sizes = {unit[0]: size for unit, size in _SECONDS.items()}
    total = sum(Fraction(count) * sizes[unit[0]] for count, unit in _AMOUNT.findall(text))
    return int(total) if text and not _AMOUNT.sub("", text) and total == int(total) else None
