"""What the user is shown before installing a script."""

import msgspec

from catcron.protocol.scripts import Header, Script


class Escalation(msgspec.Struct, rename="camel"):
    """What an update asks for that the installed version did not."""

    grants: list[str]
    matches: list[str]
    connects: list[str]
    lifted_excludes: list[str]
    background: bool
    other_origin: bool


class Review(msgspec.Struct, rename="camel"):
    source: str
    origin: str | None
    header: Header
    installed: Script | None
    # Present when the user should confirm an update.
    escalation: Escalation | None


def review(source: str, origin: str | None, header: Header, installed: Script | None) -> Review:
    if installed is None:
        return Review(source, origin, header, None, None)
    escalation = Escalation(
        grants=_added(header.grants, installed.grants),
        matches=_added(header.matches, installed.matches),
        connects=_added(header.connects, installed.connects),
        lifted_excludes=_added(installed.excludes, header.excludes),
        background=header.background and not installed.background,
        other_origin=origin != installed.origin,
    )
    asks_for_more = any(msgspec.structs.astuple(escalation))
    return Review(source, origin, header, installed, escalation if asks_for_more else None)


def _added(new: list[str], old: list[str]) -> list[str]:
    known = set(old)
    return [item for item in new if item not in known]
