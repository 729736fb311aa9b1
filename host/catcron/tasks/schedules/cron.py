"""A cron expression."""

from dataclasses import dataclass, field
from datetime import tzinfo

from catcron.tasks.schedules import cron_syntax, cron_times, cron_words


@dataclass(frozen=True)
class Cron:
    fields: cron_syntax.Fields
    expression: str = field(compare=False)

    @classmethod
    def read(cls, expression: str) -> "Cron":
        return cls(cron_syntax.parse(expression), expression)

    @property
    def repeats_within_a_minute(self) -> bool:
        return len(self.fields.seconds) > 1

    def slot_after(self, time: int, zone: tzinfo | None) -> int:
        return cron_times.next_slot(self.fields, zone, time)

    def describe(self, language: str) -> str:
        return cron_words.describe(self.expression, language)
