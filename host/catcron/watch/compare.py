"""What is new in a reading, and whether it meets the watch's condition."""

import re

from catcron.protocol.jobs.watch import Finding
from catcron.protocol.reasons import Why
from catcron.protocol.watch import Condition, Watch
from catcron.text import folded
from catcron.watch import report
from catcron.watch.baseline import Baseline
from catcron.watch.reading import Item, Reading
from catcron.web import walls

# An item that leaves and comes back is not new, until this many have left since.
ITEMS_REMEMBERED = 2000
_SAYS_EMPTY = re.compile(
    r"^(?=.{0,80}$)(nothing\b|(there (are|is)|you have) no\b"
    r"|.*\b(is empty|no \w+( \w+)? (yet|found))\b|no \w+s\W*$|.*(ありません|暂无|没有))",
    re.IGNORECASE,
)


def compare(
    watch: Watch, before: Baseline | None, now: Baseline, reading: Reading, in_browser: bool
) -> Finding:
    """`now` is the reading's baseline, which is told of the items that have left."""
    if before and before.is_feed and not now.is_feed:
        raise Why.noLongerFeed.error()
    if before and (before.items is None) != (now.items is None):
        before = None
    if before is None and not watch.when:
        news = report.of_first_look(watch.url, now.text or reading.text)
        return Finding(is_first=True, news=news, data=first_data(watch, now))
    if now.items is not None:
        return _of_items(watch, before, now, reading.text)
    return _of_value(watch, before, now, reading, in_browser)


def _of_value(
    watch: Watch, before: Baseline | None, now: Baseline, reading: Reading, in_browser: bool
) -> Finding:
    if before and before.currency and not now.currency:  # Such as “Back in 3 days”.
        raise Why.noNumber.error(reading.text)
    if before and not _differs(before, now):
        return Finding(data=now.number())
    old, text = (before and before.text) or "", now.text or ""
    # A sign-in form has come, and most of the text has gone.
    if before and now.has_password_field and not before.has_password_field:
        lines = set(old.splitlines())
        if len(lines.intersection(text.splitlines())) < len(lines) / 2:
            raise walls.login_missing(reading.url, in_browser)
    if watch.when and not _holds(
        watch.when, reading.text, now.value, before.value if before else None
    ):
        return Finding(held_back=Why.conditionNotMet(text), data=now.number())
    if before and old == text and now.value is None:
        return Finding(news=report.of_unreadable_letters(watch.url, text))
    return Finding(
        news=report.of_text(watch.url, old, text, is_first=not before), data=now.number()
    )


def first_data(watch: Watch, now: Baseline) -> object:
    return _item_data(watch, now.items, []) if now.items is not None else now.number()


def _differs(before: Baseline, now: Baseline) -> bool:
    if now.value is not None:
        return before.value != now.value or before.currency not in (None, now.currency)
    return (before.text, before.bytes_digest) != (now.text, now.bytes_digest)


def _of_items(watch: Watch, before: Baseline | None, now: Baseline, text: str) -> Finding:
    from catcron.watch import items

    were, are = (before and before.items) or [], now.items or []
    if len(are) == 1 and not now.is_feed and not are[0].link and _SAYS_EMPTY.search(are[0].text):
        are = now.items = []
    added, gone = items.compare([*were, *(before.former_items if before else [])], are, now.is_feed)
    now.former_items = gone[:ITEMS_REMEMBERED]
    wanted = [it for it in added if not watch.when or _holds(watch.when, it.text, None, None)]
    if not wanted:
        if added:
            return Finding(held_back=Why.conditionNotMet(added[0].text))
        return Finding()
    were_there = set(map(id, were))
    data = _item_data(watch, wanted, [each for each in gone if id(each) in were_there])
    return Finding(news=report.of_items(watch.url, wanted, text), data=data)


def _item_data(watch: Watch, added: list[Item], removed: list[Item]) -> object:
    if watch.read_as != "items":
        return None
    return {"added": [it.as_data() for it in added], "removed": [it.as_data() for it in removed]}


def _holds(when: Condition, text: str, value: float | None, previous: float | None) -> bool:
    said = folded(text)
    checks = [
        when.contains is None or folded(when.contains) in said,
        when.lacks is None or folded(when.lacks) not in said,
        when.below is None or (value is not None and value < when.below),
        when.above is None or (value is not None and value > when.above),
        when.change_percent is None or _has_moved_by(when.change_percent, value, previous),
    ]
    return all(checks)


def _has_moved_by(percent: float, value: float | None, previous: float | None) -> bool:
    if value is None or previous is None:
        return False
    # Rounded, or 1.1 to 0.99 would fall short of a tenth.
    return round(abs(value - previous) * 100 - percent * abs(previous), 9) >= 0
