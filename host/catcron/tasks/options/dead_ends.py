"""Options with which a task would be saved and never heard of."""

from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Options, Task
from catcron.tasks.clock import Clock
from catcron.tasks.schedules import read_schedule

# `until: Date.now()` is a fair way to end a task.
_JUST_NOW_MS = 60_000


def refuse_dead_ends(options: Options, before: Task | None, clock: Clock) -> None:
    """Only what has changed is checked, so that a task that has ended can still be edited."""
    is_silent_reminder = _is_silent_reminder(options)
    if is_silent_reminder and not (before and _is_silent_reminder(before)):
        raise Why.silentReminder.error(at="notifyOn")
    now, zone, until = clock.now(), clock.zone_named(options.timezone), options.until
    schedule = read_schedule(options.crontab)
    is_rescheduled = before is None or schedule != read_schedule(before.crontab)
    if is_rescheduled or (
        before and before.timezone != options.timezone and _is_ahead(before, clock)
    ):
        schedule.check_is_ahead(now, zone)
    if until is None:
        return
    if until < now - _JUST_NOW_MS and (before is None or until != before.until):
        raise Why.untilPassed.error(at="until")
    if is_rescheduled and (schedule.first_slot(now, zone, now) or 0) > until:
        raise Why.untilTooSoon.error(at="until")


def tells_nobody(task: Options) -> bool:
    """Of a watch or a reminder. A listener does its own telling."""
    is_for_telling = task.mode == "notice" or (task.mode == "internal" and task.watch is not None)
    return is_for_telling and not task.notify and not task.deliver


def _is_silent_reminder(options: Options) -> bool:
    return (
        options.mode == "notice"
        and not (options.watch or options.steps)
        and options.notify_on == "error"
    )


def _is_ahead(task: Task, clock: Clock) -> bool:
    now, zone = clock.now(), clock.zone_named(task.timezone)
    return read_schedule(task.crontab).slot_after(now, zone, now) is not None
