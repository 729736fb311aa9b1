"""A cron expression in words, made from the values that it fires on so that the two agree.

`*/45` in the minutes is minutes 0 and 45, and not "every 45 minutes".
"""

import functools
import itertools
from collections.abc import Callable, Iterator

from catcron.tasks.schedules.base import Language
from catcron.tasks.schedules.cron_phrases import PHRASES, Phrases
from catcron.tasks.schedules.cron_syntax import (
    DAY,
    HOUR,
    MINUTE,
    MONTH,
    SECOND,
    Field,
    Fields,
    Values,
)

MOST_TIMES_LISTED = 6


@functools.lru_cache(maxsize=512)
def describe(fields: Fields, language: Language) -> str:
    say = PHRASES[language]
    times, days = list(_times(fields, say)), list(_days(fields, say))
    chosen_days = [say.either.join(days)] if days else []
    months = _list(fields.months, say, lambda month: say.month_names[month - 1])
    chosen_months = [say.in_months.format(months)] if len(fields.months) < MONTH.size else []
    if language == "en":
        if len(days) == 1 and 0 < len(fields.weekdays) < 3:
            chosen_days = [f"only {days[0]}"]
        if _are_listed(fields) and not days:
            times = [f"{say.every_day} {times[0]}"]
        text = ", ".join([*reversed(times), *chosen_days, *chosen_months])
    else:
        every_day = [say.every_day] if _are_listed(fields) else []
        text = " ".join([*chosen_months, *(chosen_days or every_day), *times])
    return text[0].upper() + text[1:] + say.once_each.get(fields.once_each or "", "")


def _are_listed(fields: Fields) -> bool:
    return len(fields.hours) * len(fields.minutes) <= MOST_TIMES_LISTED and len(fields.seconds) == 1


def _times(fields: Fields, say: Phrases) -> Iterator[str]:
    """From the largest unit to the smallest."""
    hours, minutes, seconds = fields.hours, fields.minutes, fields.seconds
    if _are_listed(fields):
        second = f":{seconds[0]:02}" if seconds[0] else ""
        clocks = [say.clock.format(*time) + second for time in itertools.product(hours, minutes)]
        yield say.at_times.format(_join(clocks, say))
        return
    if minutes == seconds == (0,) and (step := _step(hours, HOUR)):
        yield say.every_hour if step == 1 else say.every_n_hours.format(step)
        return
    if len(hours) < HOUR.size:
        spans = [
            say.span.format(say.clock.format(first, 0), say.clock.format(last, 59))
            for first, last in _runs(hours)
        ]
        is_short = len(spans) <= 2
        yield (
            say.in_spans.format(_join(spans, say))
            if is_short
            else say.in_hours.format(_list(hours, say))
        )
    yield from _within_the_hour(minutes, seconds, say)


def _within_the_hour(minutes: Values, seconds: Values, say: Phrases) -> Iterator[str]:
    step = _step(minutes, MINUTE)
    if len(seconds) > 1:
        if step != 1:
            yield say.in_minutes.format(_list(minutes, say))
    elif step:
        yield say.every_minute if step == 1 else say.every_n_minutes.format(step)
    elif minutes == (0,):
        yield say.on_the_hour
    else:
        yield say.at_minute_one if minutes == (1,) else say.at_minutes.format(_list(minutes, say))
    if step := _step(seconds, SECOND):
        yield say.every_second if step == 1 else say.every_n_seconds.format(step)
    elif seconds != (0,):
        yield say.at_seconds.format(_list(seconds, say))


def _days(fields: Fields, say: Phrases) -> Iterator[str]:
    """Each way of choosing a day. Any of them fires."""
    if fields.days == tuple(range(1, DAY.high + 1, 2)):
        yield say.on_odd_days
    elif fields.restricts_day and fields.days_exist:
        yield say.on_days.format(_list(fields.days, say))
    if fields.last_day:
        yield say.on_last_day
    if fields.restricts_weekday and fields.weekdays:
        from_monday = tuple(sorted(day or 7 for day in fields.weekdays))
        names = _list(from_monday, say, lambda day: say.weekday_names[day % 7])
        is_range = len(from_monday) > 2 and len(_runs(from_monday)) == 1
        yield (say.weekday_range if is_range else say.on_weekdays).format(names)
    for weekday, nth in fields.nth_weekdays:
        yield say.on_nth_weekday.format(say.ordinals[nth], say.weekday_names[weekday])


def _step(values: Values, field: Field) -> int | None:
    """The gap between values, if it is the same all the way round the clock."""
    step = field.size // len(values)
    is_even = len(values) > 1 and field.size % len(values) == 0
    return step if is_even and values == tuple(range(0, field.size, step)) else None


def _runs(values: Values) -> list[tuple[int, int]]:
    groups = itertools.groupby(enumerate(values), key=lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1]) for run in (list(group) for _, group in groups)]


def _list(values: Values, say: Phrases, name: Callable[[int], str] = str) -> str:
    items: list[str] = []
    for first, last in _runs(values):
        if last - first >= 2:
            items.append(say.through.format(name(first), name(last)))
        else:
            items += map(name, range(first, last + 1))
    return _join(items, say)


def _join(items: list[str], say: Phrases) -> str:
    return say.last_comma.join(filter(None, [say.comma.join(items[:-1]), items[-1]]))
