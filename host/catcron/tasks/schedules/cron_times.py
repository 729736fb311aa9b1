"""When a schedule next fires. Clock changes follow Debian cron.

croniter steps through wall-clock time only, because in a zone it repeats and invents slots.
Placing each wall time in the zone is done here. Instants are in epoch seconds.
"""

import bisect
import functools
from datetime import datetime, timedelta, tzinfo
from typing import TYPE_CHECKING

from catcron.tasks.schedules.cron_syntax import FIELDS, LAST, Fields

if TYPE_CHECKING:
    from croniter import croniter

_SECOND = timedelta(seconds=1)


def next_slot(schedule: Fields, zone: tzinfo | None, after_ms: int) -> int:
    """The first slot strictly after a time, in epoch milliseconds."""
    after = after_ms // 1000
    wall = _wall(after, zone)
    slot = _first_from(schedule, zone, wall, after)
    first_pass, second_pass = _readings(wall, zone)
    if schedule.follows_real_time and after < second_pass:
        # The clocks are about to go back, and wall times that have passed will come again.
        turn = _change_between(first_pass, second_pass, zone)
        slot = min(slot, _first_from(schedule, zone, _wall(turn, zone) - _SECOND, turn - 1))
    return slot * 1000


def first_instant_of(wall: datetime, zone: tzinfo | None) -> int:
    """A wall time that the clocks skip is reached as the gap ends."""
    first, second = _readings(wall, zone)
    return _change_between(second, first, zone) if first > second else first


def _first_from(schedule: Fields, zone: tzinfo | None, wall: datetime, after: int) -> int:
    while True:
        wall = _next_wall(schedule, wall)
        first, second = _readings(wall, zone)
        if first > second:  # A wall time that the clocks skip.
            gap_end = _change_between(second, first, zone)
            if not schedule.follows_real_time:
                return gap_end
            wall = _wall(gap_end, zone) - _SECOND
        elif first > after:
            return first
        elif second > after and schedule.follows_real_time:
            return second
        elif second > after:  # The rest of this repeated stretch has had its turn too.
            wall = _wall(_change_between(first, second, zone) - 1, zone)


def _wall(instant: int, zone: tzinfo | None) -> datetime:
    return datetime.fromtimestamp(instant, zone).replace(tzinfo=None, fold=0)


def _readings(wall: datetime, zone: tzinfo | None) -> tuple[int, int]:
    """A wall time under the offsets before and after a clock change; the same far from one."""
    before, after = wall.replace(tzinfo=zone, fold=0), wall.replace(tzinfo=zone, fold=1)
    return int(before.timestamp()), int(after.timestamp())


def _change_between(early: int, late: int, zone: tzinfo | None) -> int:
    """The first instant that has the new offset."""
    start = _wall(early, zone)

    def has_changed(elapsed: int) -> bool:
        return _wall(early + elapsed, zone) - start != elapsed * _SECOND

    return early + bisect.bisect_left(range(late - early), True, key=has_changed)


@functools.lru_cache(maxsize=256)
def _next_wall(schedule: Fields, after: datetime) -> datetime:
    match = _next_match(schedule, after)
    if schedule.once_each is None:
        return match
    is_month = schedule.once_each == "month"
    midnight = match.replace(hour=0, minute=0, second=0)
    start = midnight - timedelta(days=match.day - 1 if is_month else match.weekday())
    if start > after or match == _next_match(schedule, start - _SECOND):
        return match
    end = (start + timedelta(days=31)).replace(day=1) if is_month else start + timedelta(days=7)
    return _next_match(schedule, end - _SECOND)


def _next_match(schedule: Fields, after: datetime) -> datetime:
    return min(stepper.get_next(datetime, after) for stepper in _steppers(schedule))


@functools.lru_cache(maxsize=256)
def _steppers(schedule: Fields) -> list["croniter"]:
    """One croniter for each way of choosing a day, since any may match."""
    from croniter import croniter  # Slow to load, and the engine's first answers seldom need it.

    second, minute, hour, day, month, weekday = (
        "*" if len(values) == field.size else ",".join(map(str, values))
        for values, field in zip(schedule[:6], FIELDS, strict=True)
    )
    day_fields = [
        ("*", f"L{number}" if nth == LAST else f"{number}#{nth}")
        for number, nth in schedule.nth_weekdays
    ]
    if schedule.restricts_weekday and schedule.weekdays:
        day_fields.append(("*", weekday))
    if schedule.last_day:
        day_fields.append(("L", "*"))
    if schedule.days_exist and (schedule.restricts_day or not schedule.restricts_weekday):
        day_fields.append((day, "*"))
    return [croniter(f"{minute} {hour} {d} {month} {w} {second}") for d, w in day_fields]
