"""What every kind of schedule can do. Times are epoch milliseconds."""

import unicodedata
from abc import ABC, abstractmethod
from datetime import tzinfo
from typing import Literal

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why, Words

Language = Literal["en", "ja", "zh"]

# Dashes and invisible characters that come with pasting, or with a Japanese keyboard.
_LOOKALIKES = str.maketrans("?‐–—−ー、", "*-----,", "\u200b\ufeff")
_LANGUAGES: dict[str, Language] = {"ja": "ja", "zh": "zh"}


class Schedule(ABC):
    """Two schedules are equal if they fire at the same times."""

    @property
    def repeats_within_a_minute(self) -> bool:
        return False

    @abstractmethod
    def slot_after(self, time: int, zone: tzinfo | None, set_at: int) -> int | None:
        """The first slot strictly after a time, or None if the schedule has ended."""

    def first_slot(self, now: int, zone: tzinfo | None, set_at: int) -> int | None:
        """For a task that has never run."""
        return self.slot_after(now, zone, set_at)

    def check_is_ahead(self, now: int, zone: tzinfo | None) -> None:  # noqa: B027
        """Refuse to be set now, if that would be a mistake."""

    def describe(self, language: str) -> str:
        return self.words(_LANGUAGES.get(language[:2].lower(), "en"))

    @abstractmethod
    def words(self, language: Language) -> str: ...


def tidy(text: str) -> str:
    """In lower case, with plain letters and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).lower().split())


def invalid(cause: Words) -> CatcronError:
    return CatcronError("invalidCron", Why.field("crontab", cause))
