"""The pieces from which `cron_words` makes a description, in each language."""

from typing import NamedTuple

from catcron.tasks.schedules.base import Language
from catcron.tasks.schedules.cron_syntax import LAST, MONTH, WEEKDAY


class Phrases(NamedTuple):
    comma: str
    last_comma: str
    either: str
    through: str
    clock: str
    at_times: str
    span: str
    in_spans: str
    in_hours: str
    every_hour: str
    every_n_hours: str
    on_the_hour: str
    every_minute: str
    every_n_minutes: str
    at_minute_one: str
    at_minutes: str
    in_minutes: str
    every_second: str
    every_n_seconds: str
    at_seconds: str
    every_day: str
    on_days: str
    on_odd_days: str
    on_last_day: str
    on_weekdays: str
    weekday_range: str
    on_nth_weekday: str
    in_months: str
    weekday_names: tuple[str, ...]
    month_names: tuple[str, ...]
    ordinals: dict[int, str]
    once_each: dict[str, str]


_NUMBERED_MONTHS = tuple(f"{number}月" for number in range(1, 13))

PHRASES: dict[Language, Phrases] = {
    "en": Phrases(
        comma=", ",
        last_comma=" and ",
        either=", and also ",
        through="{} through {}",
        clock="{:02}:{:02}",
        at_times="at {}",
        span="{} and {}",
        in_spans="between {}",
        in_hours="in hours {}",
        every_hour="every hour, on the hour",
        every_n_hours="every {} hours from 00:00",
        on_the_hour="on the hour",
        every_minute="every minute",
        every_n_minutes="every {} minutes",
        at_minute_one="at 1 minute past the hour",
        at_minutes="at {} minutes past the hour",
        in_minutes="during minute {} of the hour",
        every_second="every second",
        every_n_seconds="every {} seconds",
        at_seconds="at second {}",
        every_day="every day",
        on_days="on day {} of the month",
        on_odd_days="on odd days of the month",
        on_last_day="on the last day of the month",
        on_weekdays="on {}",
        weekday_range="{}",
        on_nth_weekday="on the {} {} of the month",
        in_months="only in {}",
        weekday_names=tuple(map(str.capitalize, WEEKDAY.names)),
        month_names=tuple(map(str.capitalize, MONTH.names)),
        ordinals={1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", LAST: "last"},
        once_each={"month": " (first match of each month)", "week": " (first match of each week)"},
    ),
    "ja": Phrases(
        comma="、",
        last_comma="、",
        either="と",
        through="{}〜{}",
        clock="{}:{:02}",
        at_times="{}",
        span="{}〜{}",
        in_spans="{} の間",
        in_hours="{} 時台の",
        every_hour="毎時 0 分",
        every_n_hours="0:00 から {} 時間ごと",
        on_the_hour="毎時 0 分",
        every_minute="毎分",
        every_n_minutes="{} 分ごと",
        at_minute_one="毎時 1 分",
        at_minutes="毎時 {} 分",
        in_minutes="毎時 {} 分台の",
        every_second="毎秒",
        every_n_seconds="{} 秒ごと",
        at_seconds="{} 秒に",
        every_day="毎日",
        on_days="毎月 {} 日",
        on_odd_days="毎月の奇数日",
        on_last_day="毎月末日",
        on_weekdays="毎週{}",
        weekday_range="毎週{}",
        on_nth_weekday="毎月{}{}",
        in_months="{}のみ",
        weekday_names=tuple(f"{name}曜日" for name in "日月火水木金土"),
        month_names=_NUMBERED_MONTHS,
        ordinals={**{nth: f"第{nth}" for nth in range(1, 6)}, LAST: "最終"},
        once_each={"month": "（毎月最初の1回のみ）", "week": "（毎週最初の1回のみ）"},
    ),
    "zh": Phrases(
        comma="、",
        last_comma="、",
        either="及",
        through="{}至{}",
        clock="{:02}:{:02}",
        at_times="{}",
        span="{}至{}",
        in_spans="{} 期间",
        in_hours="{} 点期间",
        every_hour="每小时整点",
        every_n_hours="从 00:00 起每 {} 小时",
        on_the_hour="每个整点",
        every_minute="每分钟",
        every_n_minutes="每 {} 分钟",
        at_minute_one="每小时的第 1 分",
        at_minutes="每小时的第 {} 分",
        in_minutes="每小时的第 {} 分内",
        every_second="每秒",
        every_n_seconds="每 {} 秒",
        at_seconds="第 {} 秒",
        every_day="每天",
        on_days="每月 {} 日",
        on_odd_days="每月单数日",
        on_last_day="每月最后一天",
        on_weekdays="每{}",
        weekday_range="每{}",
        on_nth_weekday="每月{}{}",
        in_months="仅限{}",
        weekday_names=tuple(f"周{name}" for name in "日一二三四五六"),
        month_names=_NUMBERED_MONTHS,
        ordinals={**{nth: f"第{nth}个" for nth in range(1, 6)}, LAST: "最后一个"},
        once_each={"month": "（每月仅第一次）", "week": "（每周仅第一次）"},
    ),
}
