"""A time as a person types it, such as "in 20m" or "tomorrow 3pm"."""

import re
from datetime import date, datetime, time, timedelta

from catcron.protocol.errors import CatcronError, clip
from catcron.tasks.clock import Clock
from catcron.tasks.schedules.base import tidy
from catcron.tasks.schedules.cron_syntax import WEEKDAY
from catcron.tasks.schedules.every import read_duration

_DAY_AND_TIME = re.compile(
    r"(?:on )?(?P<day>[12]\d{3}[-/]\d\d?[-/]\d\d?|(?!at )[a-z]+)?,?[ t]?(?:at )?"
    r"(?:(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>am|pm)?)?",
    re.ASCII,
)
_DAYS_AHEAD = {"today": 0, "tomorrow": 1}
_MOST_WORDS = 9  # As in "in 1 day 2 hours 3 minutes 4 seconds".
_FORMS = "write it like “in 20m”, “15:00”, “tomorrow 3pm”, “fri 9:00” or “2027-01-05 15:00”"


def read_when(text: str, now: datetime, whole_day: time | None = None) -> datetime:
    """In the zone of `now`. With `whole_day`, a day that is given alone means that time of it."""
    typed = tidy(text)
    try:
        if (seconds := read_duration(typed.removeprefix("in "))) is not None:
            return datetime.fromtimestamp(round(now.timestamp()) + seconds, now.tzinfo)
        parts = _DAY_AND_TIME.fullmatch(typed)
        if not parts or not typed:
            raise ValueError(_FORMS)
        days, clock = _days(parts["day"], now.date()), _time_of_day(parts, whole_day)
    except (ValueError, OverflowError) as error:
        raise CatcronError("invalidParams", f"“{clip(text)}”: {error}") from None
    choices = [datetime.combine(day, clock, now.tzinfo) for day in days]
    return next((moment for moment in choices if moment > now), choices[-1])


def split_when(words: list[str], now: datetime) -> tuple[datetime, list[str]]:
    """The time that the words begin with, and the rest. A time with no quotes is several words."""
    first_alone = _try_when(words[:1], now)
    if first_alone is None or tidy(words[1]) in ("am", "pm"):
        for count in range(min(len(words), _MOST_WORDS), 1, -1):
            if moment := _try_when(words[:count], now):
                return moment, words[count:]
    return read_when(words[0], now), words[1:]


def now_in(zone_name: str | None) -> datetime:
    return datetime.now(Clock().zone_named(zone_name))


def read_deadline(text: str, zone_name: str | None) -> int:
    """Epoch milliseconds. A day counts up to its end."""
    return int(read_when(text, now_in(zone_name), time(23, 59, 59)).timestamp()) * 1000


def _try_when(words: list[str], now: datetime) -> datetime | None:
    try:
        return read_when(" ".join(words), now)
    except CatcronError:
        return None


def _days(word: str | None, today: date) -> list[date]:
    """Those that it may mean, nearest first."""
    if word is None:
        return [today, today + timedelta(days=1)]
    if word in _DAYS_AHEAD:
        return [today + timedelta(days=_DAYS_AHEAD[word])]
    if word[0].isdigit():
        return [date(*map(int, re.split("[-/]", word)))]
    for number, name in enumerate(WEEKDAY.names):
        if len(word) >= 3 and name.startswith(word):
            nearest = today + timedelta(days=(number - today.isoweekday()) % 7)
            return [nearest, nearest + timedelta(days=7)]
    raise ValueError(_FORMS)


def _time_of_day(parts: re.Match[str], whole_day: time | None) -> time:
    if parts["hour"] is None:
        if whole_day is None:
            raise ValueError("give a time of day too, such as 9:00")
        return whole_day
    hour = int(parts["hour"])
    if parts["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("with am or pm, the hour is from 1 to 12")
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    elif parts["minute"] is None:
        raise ValueError(f"it is not clear what {hour} means; {_FORMS}")
    return time(hour, int(parts["minute"] or 0))
