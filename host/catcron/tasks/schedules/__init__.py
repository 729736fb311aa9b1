"""What a task's `crontab` may say. Each kind of schedule has a file."""

import functools

from catcron.tasks.schedules.at import At
from catcron.tasks.schedules.base import Schedule, tidy
from catcron.tasks.schedules.cron import Cron
from catcron.tasks.schedules.every import Every
from catcron.tasks.schedules.manual import Manual


@functools.lru_cache(maxsize=1024)
def read_schedule(crontab: str) -> Schedule:
    match tidy(crontab).partition(" "):
        case "@at", _, moment:
            return At.read(moment)
        case "@every", _, interval:
            return Every.read(interval)
        case "@manual", _, "":
            return Manual()
    return Cron.read(crontab)
