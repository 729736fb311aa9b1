"""What the user is shown before installing a script."""

import msgspec

from catcron.protocol.exposure import Exposure
from catcron.protocol.scripts import Header, Script
from catcron.scripts import exposure
from catcron.scripts.registry import script_id
from catcron.scripts.values import sharers


class Escalation(msgspec.Struct, rename="camel"):
    """What an update asks for that the installed version did not."""

    grants: list[str]
    matches: list[str]
    connects: list[str]
    lifted_excludes: list[str]
    background: bool
    other_origin: bool
    storage_name: str | None


class Review(msgspec.Struct, rename="camel"):
    source: str
    origin: str | None
    header: Header
    installed: Script | None
    # Present when the user should confirm an update.
    escalation: Escalation | None
    # The names of the other scripts with its `@storageName`.
    shares_with: list[str]
    # Present if a task of its could both read what is private and send it anywhere.
    exposure: Exposure | None


def review(source: str, origin: str | None, header: Header, scripts: list[Script]) -> Review:
    own_id = script_id(header)
    installed = next((script for script in scripts if script.id == own_id), None)
    shares_with = [script.name for script in sharers(header, own_id, scripts)]
    escalation = _escalation(header, origin, installed) if installed else None
    return Review(
        source,
        origin,
        header,
        installed,
        escalation,
        shares_with,
        exposure.of_script(header, installed),
    )


def _escalation(header: Header, origin: str | None, installed: Script) -> Escalation | None:
    escalation = Escalation(
        grants=_added(header.grants, installed.grants),
        matches=_added(header.matches, installed.matches),
        connects=_added(header.connects, installed.connects),
        lifted_excludes=_added(installed.excludes, header.excludes),
        background=header.background and not installed.background,
        other_origin=origin != installed.origin,
        storage_name=None if header.storage_name == installed.storage_name else header.storage_name,
    )
    return escalation if any(msgspec.structs.astuple(escalation)) else None


def _added(new: list[str], old: list[str]) -> list[str]:
    known = set(old)
    return [item for item in new if item not in known]
