"""A time as a person types it, such as "in 20m" or "tomorrow 3pm"."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from catcron.protocol.errors import CatcronError, clip
from catcron.tasks.clock import Clock
from catcron.tasks.schedules.base import tidy
from catcron.tasks.schedules.cron_syntax import MONTH, WEEKDAY
from catcron.tasks.schedules.every import read_duration

_DAY = r"(?:on )?(?P<day>[12]\d{3}[-/]\d\d?[-/]\d\d?|(?!at )[a-z]+)"
_TIME = r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?:(?P<half>[ap])\.? ?m\.?)?"
_DAY_THEN_TIME = re.compile(rf"(?:{_DAY})?,?[ t]?(?:at )?(?:{_TIME})?[,:]?", re.ASCII)
_TIME_THEN_DAY = re.compile(rf"(?:at )?{_TIME},? {_DAY}[,:]?", re.ASCII)

_SHORT_WEEKDAY = "sun|mon|tues?|wed|thu|thurs?|fri|sat"
_WEEKDAY = "|".join([*WEEKDAY.names, _SHORT_WEEKDAY])
_MONTH = "|".join(f"{name}|{name[:3]}" for name in MONTH.names) + "|sept"
_PERIOD = r"day|week|weekend|weekday|month|year"
_AMOUNT = r"[\d.]+\ ?(?:d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?|weeks?|months?)"
# How a text begins when its first words may be meant as more of the time.
_MORE_TIME = re.compile(
    rf"""(?:(?:on|at|in|of|and|or|the|this|next|every|each|a|an)\ )*(?:
        p\.?\ ?m | a\.\ ?m | o'?clock | noon | midnight | morning | afternoon | evening | night
      | today | tonight | tomorrow | tmrw?
      | (?:{_WEEKDAY})s? | daily | weekly | monthly | week(?:day|end)s | day\ after
      | (?<=\ )(?:{_PERIOD} | {_AMOUNT} | half) | (?<=at\ )\d\d?
      | (?:{_MONTH})\.?\ \d\w* | \d\w*\ (?:of\ )?(?:{_MONTH}) | (?<=the\ )\d\d?(?:st|nd|rd|th)
      | \d+[-/:]\d+ | \d\d?\ ?[ap]m | [+-]\d\d:?\d*
      | utc | gmt | [ecmp][sd]?t | [bijk]st | [cw]es?t | ae[sd]t
      | (?:africa|america|asia|australia|europe|pacific)/\w+
    )(?![\w'’]) | 今日 | 今天 | 今夜 | 今晚 | 明日 | 明天 | 明後日 | 后天 | 午後 | 下午""",
    re.VERBOSE,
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
        parts = _DAY_THEN_TIME.fullmatch(typed) or _TIME_THEN_DAY.fullmatch(typed)
        if not parts or not typed:
            raise ValueError(_FORMS)
        days, clock = _days(parts["day"], now.date()), _time_of_day(parts, whole_day)
    except (ValueError, OverflowError) as error:
        raise CatcronError("invalidParams", f"“{clip(text)}”: {error}") from None
    choices = [datetime.combine(day, clock, now.tzinfo) for day in days]
    return next((moment for moment in choices if moment > now), choices[-1])


def split_when(words: list[str], now: datetime) -> tuple[datetime, list[str]]:
    """The time that the words begin with, and the rest. A time with no quotes is several words."""
    count = _words_of_time(words, now)
    moment, rest = read_when(" ".join(words[:count]), now), words[count:]
    if len(rest) > 1 and (more := _MORE_TIME.match(tidy(" ".join(rest)))):
        raise CatcronError(
            "invalidParams",
            f"it is not clear whether “{clip(more[0])}” is part of the time. If it is, {_FORMS}, "
            "with any zone in --timezone. If not, put the whole text in quotes",
        )
    return moment, rest


def now_in(zone_name: str | None) -> datetime:
    return datetime.now(Clock().zone_named(zone_name))


def read_deadline(text: str, zone_name: str | None) -> int:
    """Epoch milliseconds. A day counts up to its end."""
    return int(read_when(text, now_in(zone_name), time(23, 59, 59)).timestamp()) * 1000


def read_past(text: str) -> int:
    """Epoch milliseconds of a time behind us, such as "3d", "yesterday" or "mon 9:00"."""
    now, typed = now_in(None), tidy(text).removesuffix(" ago")
    try:
        if (seconds := read_duration(typed)) is not None:
            return max(0, int((now.timestamp() - seconds) * 1000))
        parts = _DAY_THEN_TIME.fullmatch(typed) or _TIME_THEN_DAY.fullmatch(typed)
        if not parts or not typed:
            return int(datetime.fromisoformat(text.strip()).timestamp() * 1000)
        days = _days(parts["day"], now.date(), step=-1)
        choices = [datetime.combine(day, _time_of_day(parts, time()), now.tzinfo) for day in days]
        return int(next((it for it in choices if it <= now), choices[-1]).timestamp() * 1000)
    except (ValueError, OverflowError):
        forms = "write it like “3d”, “yesterday”, “mon 9:00” or “2027-01-05”"
        raise CatcronError("invalidParams", f"“{clip(text)}”: {forms}") from None


def with_time_read(crontab: str, zone_name: str | None) -> str:
    """`@at tomorrow 9:00` as a date and time. What the engine can read itself stays as it is."""
    word, _, rest = tidy(crontab).partition(" ")
    if word != "@at" or not rest or (rest[:4].isdigit() and not re.search(r"[ap]\.? ?m", rest)):
        return crontab
    moment = read_when(rest, now_in(zone_name))
    # An hour that the clocks repeat needs its offset.
    return (
        f"@at {(moment.astimezone() if moment.fold else moment.replace(tzinfo=None)).isoformat()}"
    )


def _words_of_time(words: list[str], now: datetime) -> int:
    """The most words that make a time."""
    is_quoted_duration = " " in words[0] and read_duration(tidy(words[0]).removeprefix("in "))
    for count in range(1 if is_quoted_duration else min(len(words), _MOST_WORDS), 1, -1):
        taken = words[:count]
        # “9:00 sun cream” may not be about Sunday.
        is_unsure = re.fullmatch(_SHORT_WEEKDAY, tidy(taken[-1])) and tidy(taken[-2]) != "on"
        with suppress(CatcronError):
            if not is_unsure and read_when(" ".join(taken), now):
                return count
    return 1


def _days(word: str | None, today: date, step: int = 1) -> list[date]:
    """Those that it may mean, nearest first. A step of -1 looks back."""
    if word is None:
        return [today, today + timedelta(days=step)]
    if word == "yesterday" and step < 0:
        return [today - timedelta(days=1)]
    if word in _DAYS_AHEAD:
        return [today + timedelta(days=_DAYS_AHEAD[word])]
    if word[0].isdigit():
        return [date(*map(int, re.split("[-/]", word)))]
    for number, name in enumerate(WEEKDAY.names):
        if len(word) >= 3 and name.startswith(word):
            nearest = today + timedelta(days=(number - today.isoweekday()) % (7 * step))
            return [nearest, nearest + timedelta(days=7 * step)]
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
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    elif parts["minute"] is None:
        raise ValueError(f"it is not clear what {hour} means; {_FORMS}")
    return time(hour, int(parts["minute"] or 0))
