"""What a task's `crontab` may say. Each kind of schedule has a file."""

import functools
from datetime import tzinfo
from typing import Protocol

from catcron.tasks.schedules.cron import Cron


class Schedule(Protocol):
    """Two schedules are equal if they fire at the same times. Times are epoch milliseconds."""

    @property
    def repeats_within_a_minute(self) -> bool: ...

    def slot_after(self, time: int, zone: tzinfo | None) -> int | None:
        """The first slot strictly after a time. None if the schedule has ended."""

    def describe(self, language: str) -> str: ...


@functools.lru_cache(maxsize=1024)
def read_schedule(crontab: str) -> Schedule:
    return Cron.read(crontab)
