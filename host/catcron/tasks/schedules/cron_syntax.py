"""Reading a cron expression into plain lists of values.

croniter reads some fields in its own way (`5-5` is every value, `R` is random), so it is only
ever given the lists made here.
"""

import re
from typing import Literal, NamedTuple

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why
from catcron.tasks.schedules.base import invalid, tidy

Values = tuple[int, ...]


class Field(NamedTuple):
    label: Why
    low: int
    high: int
    names: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return self.high - self.low + 1


_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday"
FIELDS = SECOND, MINUTE, HOUR, DAY, MONTH, WEEKDAY = (
    Field(Why.cronSecond, 0, 59),
    Field(Why.cronMinute, 0, 59),
    Field(Why.cronHour, 0, 23),
    Field(Why.cronDay, 1, 31),
    Field(Why.cronMonth, 1, 12, tuple(_MONTHS.split())),
    Field(Why.cronWeekday, 0, 6, tuple(_WEEKDAYS.split())),
)
_PERIODS: dict[Field | None, Literal["month", "week"]] = {MONTH: "month", WEEKDAY: "week"}
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_SHORTHANDS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
_ONCE = re.compile(r"once(?:\((.+)\))?")
_ITEM = re.compile(r"(?:\*|(?P<first>\w+)(?:-(?P<last>\w+))?)(?:/(?P<step>\d+))?", re.ASCII)
_NTH_WEEKDAY = re.compile(r"(?P<day>\w+?)(?:#(?P<nth>\w+)|l)", re.ASCII)
LAST = -1


class NthWeekday(NamedTuple):
    weekday: int
    # From 1 to 5, or LAST.
    nth: int


class Fields(NamedTuple):
    seconds: Values
    minutes: Values
    hours: Values
    days: Values
    months: Values
    weekdays: Values
    # Debian cron's rule: with `*` leading the minute or the hour, a job follows real time.
    follows_real_time: bool
    # `once` in a smaller field is already folded into the lists above.
    once_each: Literal["month", "week"] | None
    last_day: bool
    nth_weekdays: tuple[NthWeekday, ...]

    @property
    def days_exist(self) -> bool:
        longest = max(_LONGEST_MONTHS[month - 1] for month in self.months)
        return bool(self.days) and self.days[0] <= longest

    @property
    def restricts_day(self) -> bool:
        return len(self.days) < DAY.size

    @property
    def restricts_weekday(self) -> bool:
        return len(self.weekdays) < WEEKDAY.size


def parse(crontab: str, obey_once: bool = True) -> Fields:
    words, once = _split(crontab)
    if once and obey_once:
        # The first match in a period has the lowest value of each smaller time field.
        for smaller in range(min(FIELDS.index(once), FIELDS.index(DAY))):
            words[smaller] = str(_expand(words[smaller].split(","), FIELDS[smaller])[0])
    items = [word.split(",") for word in words]
    last_day = "l" in items[3]
    items[3] = [item for item in items[3] if item != "l"]
    nth_weekdays = {_nth_weekday(found) for found in map(_NTH_WEEKDAY.fullmatch, items[5]) if found}
    items[5] = [item for item in items[5] if not _NTH_WEEKDAY.fullmatch(item)]
    seconds, minutes, hours, days, months, weekdays = map(_expand, items, FIELDS)
    fields = Fields(
        seconds,
        minutes,
        hours,
        days,
        months,
        weekdays,
        follows_real_time=words[1].startswith("*") or words[2].startswith("*"),
        once_each=_PERIODS.get(once) if obey_once else None,
        last_day=last_day and len(days) < DAY.size,
        nth_weekdays=tuple(sorted(each for each in nth_weekdays if each.weekday not in weekdays)),
    )
    if not (fields.days_exist or last_day or fields.restricts_weekday):
        raise invalid(Why.cronNeverFires(days[0]))
    return fields


def _split(crontab: str) -> tuple[list[str], Field | None]:
    """Six tidy fields without `once`, and the field that had it."""
    text = re.sub(" ?, ?", ",", tidy(crontab))
    if text.startswith("@") and text not in _SHORTHANDS:
        known = ", ".join(["@at TIME", "@every INTERVAL", "@manual", *_SHORTHANDS])
        raise invalid(Why.cronUnknownShorthand(text, known))
    words = _SHORTHANDS.get(text, text).split()
    if len(words) not in (5, 6):
        raise invalid(Why.cronFieldCount(len(words)))
    words = ["0", *words][-6:]
    marked = [
        (index, found) for index, word in enumerate(words) if (found := _ONCE.fullmatch(word))
    ]
    if not marked:
        return words, None
    position, found = marked[0]
    if len(marked) > 1 or position == 0:
        raise invalid("`once` may stand in one field only, and not in the seconds")
    words[position] = found[1] or "*"
    return words, FIELDS[position]


def _nth_weekday(found: re.Match[str]) -> NthWeekday:
    weekday, nth = _value(found["day"], WEEKDAY) % 7, found["nth"] or "l"
    if nth not in ("1", "2", "3", "4", "5", "l"):
        raise invalid(f"the day of week “{clip(found[0])}” needs a number from 1 to 5 after #")
    return NthWeekday(weekday, LAST if nth == "l" else int(nth))


def _expand(items: list[str], field: Field) -> Values:
    values: set[int] = set()
    for item in items:
        parts = _ITEM.fullmatch(item)
        if not parts:
            raise invalid(Why.cronBadItem(field.label(), item))
        step = int(parts["step"] or 1)
        if not 1 <= step <= field.size:
            raise invalid(Why.cronBadStep(field.label(), field.size))
        first, last = field.low, field.high
        if parts["first"]:
            first = _value(parts["first"], field)
            open_end = max(first, field.high) if parts["step"] else first
            last = _value(parts["last"], field) if parts["last"] else open_end
        if last < first:  # It wraps round, as in fri-mon or 22-2.
            last += field.size
        values.update(
            (n - field.low) % field.size + field.low for n in range(first, last + 1, step)
        )
    return tuple(sorted(values))


def _value(text: str, field: Field) -> int:
    for number, name in enumerate(field.names, start=field.low):
        if len(text) >= 3 and name.startswith(text):
            return number
    highest = 7 if field is WEEKDAY else field.high
    if not text.isdigit() or not field.low <= int(text) <= highest:
        raise invalid(Why.cronOutOfRange(field.label(), text, field.low, highest))
    return int(text)
