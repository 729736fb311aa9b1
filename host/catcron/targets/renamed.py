"""The controls that may be a lost one under another name. Only among these may a model choose.

A model is easily wrong, so all that can be ruled out without one is: another page, record, row or
section, another kind of control, a former neighbour, and a word that undoes or destroys.
"""

import re

from catcron.protocol.targets import Clues, Target
from catcron.targets import by_name, controls, marks, matching, words
from catcron.targets.gate import Gate
from catcron.targets.page import Page, Thing

_GRAVE = re.compile(
    r"\b(un\w{3,}|dis\w{3,}|de(?:activ|select|clin)\w*|delete|remove|cancel|close|clear|reset|reject"
    r"|return|revert|archive|stop|out|off|all|pay|buy|order|lösch\w*|supprim\w*|annul\w*)\b"
    r"|削除|删除|取消|取り消|解除|キャンセル|退会|注销|退出|購入|购买|支付|すべて|全部",
    re.IGNORECASE,
)


def possible(page: Page, target: Target) -> list[tuple[Thing, Clues]]:
    """With the clues that each would have."""
    if (noted := target.clues) and not controls.is_by_place(noted):
        gate = Gate(page, noted)
        things = [it for it in matching.shortlist(page, [noted]) if gate.allows_new_name(it)]
    else:
        things = by_name.shortlist(page, target) if target.name else []
    described = [(it, controls.describe(page, it)) for it in things if it.control]
    fitting = [(it, now) for it, now in described if _may_be(target, now)]
    titles = [now.title for _, now in fitting]
    return [(it, now) for it, now in fitting if titles.count(now.title) == 1]


def _may_be(target: Target, now: Clues) -> bool:
    grave = {word.casefold() for word in map(re.Match.group, _GRAVE.finditer(now.title))}
    was_grave = {word.casefold() for word in map(re.Match.group, _GRAVE.finditer(target.title()))}
    if now.surroundings or not grave <= was_grave:
        return False
    rows_now = {name for row in now.rows for name in row.names}
    if (noted := target.clues) is None:
        return words.plain(target.within) in rows_now if target.within else not rows_now
    beside = {value for kind, value in marks.split(noted.marks) if kind in ("before", "after")}
    rows_then = {name for row in noted.rows for name in row.names[:1]}
    is_in_its_row = rows_then <= rows_now if rows_then else not rows_now or bool(now.page_keys)
    return is_in_its_row and words.plain(now.title) not in beside
