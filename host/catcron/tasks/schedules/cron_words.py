"""A cron expression in words."""

import functools

from catcron.tasks.schedules import cron_syntax

_LOCALES = {"ja": "ja_JP", "zh": "zh_CN"}
_FIRST_ONLY = {
    "en_US": {"month": " (first match of each month)", "week": " (first match of each week)"},
    "ja_JP": {"month": "（毎月最初の1回のみ）", "week": "（毎週最初の1回のみ）"},
    "zh_CN": {"month": "（每月仅第一次）", "week": "（每周仅第一次）"},
}


@functools.lru_cache(maxsize=512)
def describe(expression: str, language: str = "en") -> str:
    import cron_descriptor  # Costly, and needed only when a person is looking.

    schedule = cron_syntax.parse(expression)
    words, _ = cron_syntax.split(expression)
    fields = list(map(_spell, words, schedule[:6], cron_syntax.FIELDS))
    locale = _LOCALES.get(language[:2], "en_US")
    options = cron_descriptor.Options(use_24hour_time_format=True, locale_code=locale)
    text = cron_descriptor.get_description(" ".join(fields[fields[0] == "0" :]), options)
    text = text.replace("次において実施 ", "")  # A word-for-word "at" that Japanese does without.
    return text + _FIRST_ONLY[locale].get(schedule.once_each or "", "")


def _spell(word: str, values: cron_syntax.Values, field: cron_syntax.Field) -> str:
    """The field in the plain forms that cron-descriptor reads as we do."""
    if len(values) == field.size:
        return "*"
    if len(values) > 1 and word.startswith("*/") and "," not in word:
        return f"*/{values[1] - values[0]}"
    if len(values) > 2 and values[-1] - values[0] == len(values) - 1:
        return f"{values[0]}-{values[-1]}"
    return ",".join(map(str, values))
