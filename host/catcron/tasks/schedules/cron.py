"""A cron expression."""

from dataclasses import dataclass, field
from datetime import tzinfo

from catcron.tasks.schedules import cron_syntax, cron_times, cron_words
from catcron.tasks.schedules.base import Language, Schedule


@dataclass(frozen=True)
class Cron(Schedule):
    fields: cron_syntax.Fields
    # All that the expression matches, and not only the first match of each `once` period.
    every_match: cron_syntax.Fields = field(compare=False)

    @classmethod
    def read(cls, expression: str) -> "Cron":
        return cls(cron_syntax.parse(expression), cron_syntax.parse(expression, obey_once=False))

    @property
    def repeats_within_a_minute(self) -> bool:
        return len(self.fields.seconds) > 1

    def slot_after(self, time: int, zone: tzinfo | None, set_at: int) -> int:
        return cron_times.next_slot(self.fields, zone, time)

    def first_slot(self, now: int, zone: tzinfo | None, set_at: int) -> int:
        """A `once` period that has begun still gets its run, at its next match."""
        early = cron_times.next_slot(self.every_match, zone, now)
        return min(early, self.slot_after(now, zone, set_at))

    def words(self, language: Language) -> str:
        return cron_words.describe(self.fields, language)
