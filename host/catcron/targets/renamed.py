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
    r"\b(un\w{3,}|dis\w{3,}|de(?:activ|select|clin|stroy)\w*|delete|remove|erase|trash|purge|drop"
    r"|cancel|close|clear|reset|reject|deny|return|revert|revoke|archive|stop|end|quit|leave|block"
    r"|ban|report|withdraw|transfer|\w*out|off|all|pay|buy|purchase|order|donate|upgrade"
    r"|(?:lösch|kündig|kauf|abmeld|entfern|supprim|annul|achet|elimin|borr|compr|удал|отмен|куп)\w*)"
    r"\b|[削删刪]除|取消|取り消|解[除約]|キャンセル|退[会出]|[注註][销銷]|購[入買]|购买|支[付払]|すべて|全部"
    r"|삭제|취소|탈퇴|구매",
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
    if any(
        words.plain(now.title) == words.plain(target.name or target.title()) for _, now in described
    ):
        return []  # It has not been renamed, so the doubt is of another kind.
    fitting = [(it, now) for it, now in described if _may_be(target, now)]
    titles = [now.title for _, now in fitting]
    return [(it, now) for it, now in fitting if titles.count(now.title) == 1]


def _may_be(target: Target, now: Clues) -> bool:
    grave = {word.casefold() for word in map(re.Match.group, _GRAVE.finditer(now.title))}
    was_grave = {word.casefold() for word in map(re.Match.group, _GRAVE.finditer(target.title()))}
    noted = marks.split(target.clues.marks) if target.clues else []
    beside = {value for kind, value in noted if kind in ("before", "after")}
    is_neighbour = words.plain(now.title) in beside
    return (
        grave <= was_grave and not (now.surroundings or is_neighbour) and _is_in_place(target, now)
    )


def _is_in_place(target: Target, now: Clues) -> bool:
    rows_now = {name for row in now.rows for name in row.names}
    if (noted := target.clues) is None:
        return words.plain(target.within) in rows_now if target.within else not rows_now
    rows_then = {name for row in noted.rows for name in row.names[:1]}
    return rows_then <= rows_now if rows_then else not rows_now or bool(now.page_keys)
