"""`@manual`: a task that runs only when it is asked to."""

from dataclasses import dataclass
from datetime import tzinfo

from catcron.tasks.schedules.base import Language, Schedule

_WORDS = {"en": "Only when run by hand", "ja": "手動で実行したときのみ", "zh": "仅手动运行"}


@dataclass(frozen=True)
class Manual(Schedule):
    def slot_after(self, time: int, zone: tzinfo | None, set_at: int) -> None:
        return None

    def words(self, language: Language) -> str:
        return _WORDS[language]
