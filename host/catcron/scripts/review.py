"""What the user is shown before installing a script."""

import re
from typing import Literal

import msgspec

from catcron.protocol.exposure import Exposure
from catcron.protocol.scripts import Header, Script
from catcron.scripts import exposure
from catcron.scripts.header import tidy_source
from catcron.scripts.registry import revision_of, script_id
from catcron.scripts.values import sharers

Standing = Literal["identical", "sameVersion", "older"]


class Escalation(msgspec.Struct, rename="camel"):
    """What an update asks for that the installed version did not."""

    grants: list[str]
    matches: list[str]
    connects: list[str]
    lifted_excludes: list[str]
    background: bool
    other_origin: bool
    storage_name: str | None
    requires: list[str]
    # A schedule that is new, or changed.
    crontab: str | None
    # It no longer has `@noframes`.
    frames: bool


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
    # Present if an update is no step forward.
    standing: Standing | None
    # The installed script that this was, under another `@name` or `@namespace`. It stays.
    renamed: Script | None
    # The installed script has a `@crontab` and this has none, so its task would be paused.
    drops_crontab: bool
    # The installed text has the user's edits, or is from a release that did not note them.
    replaces_edits: Literal["yes", "maybe"] | None


def review(
    source: str,
    origin: str | None,
    header: Header,
    scripts: list[Script],
    replaces: str | None = None,
) -> Review:
    """`replaces` is the script that the user means to update, if they have said."""
    own_id = script_id(header)
    installed = next((script for script in scripts if script.id == own_id), None)
    standing = standing_of(source, header, installed) if installed else None
    replaces_edits: Literal["yes", "maybe"] | None = None
    if installed and installed.edited is not False and standing != "identical":
        replaces_edits = "yes" if installed.edited else "maybe"
    if replaces:
        earlier = [script for script in scripts if script.id == replaces != own_id]
    else:
        earlier = [it for it in scripts if origin and it.origin == origin and not installed]
    return Review(
        source,
        origin,
        header,
        installed,
        escalation=_escalation(header, origin, installed) if installed else None,
        shares_with=[script.name for script in sharers(header, own_id, scripts)],
        exposure=exposure.of_script(header, installed),
        standing=standing,
        renamed=earlier[-1] if earlier else None,
        drops_crontab=bool(installed and installed.crontab is not None and header.crontab is None),
        replaces_edits=replaces_edits,
    )


def standing_of(source: str, header: Header, installed: Script) -> Standing | None:
    if revision_of(tidy_source(source)) == installed.revision:
        return "identical"
    if not (header.version and installed.version):
        return None
    new, old = _rank(header.version), _rank(installed.version)
    if header.version == installed.version or (new == old and new[0]):
        return "sameVersion"
    return "older" if new[0] and old[0] and new < old else None


def _rank(version: str) -> tuple[list[int], bool, list[int], str]:
    """1.10 is after 1.9, 1.0 is 1.0.0, and 1.0-beta comes before it."""
    found = re.match(r"v?([0-9]+(?:\.[0-9]+)*)", version, re.IGNORECASE)
    if not found:
        return [], False, [], version
    numbers, rest = [int(part) for part in found[1].split(".")], version[found.end() :]
    while len(numbers) > 1 and numbers[-1] == 0:
        numbers.pop()
    return numbers, not rest, [int(part) for part in re.findall("[0-9]+", rest)], rest


def _escalation(header: Header, origin: str | None, installed: Script) -> Escalation | None:
    escalation = Escalation(
        grants=_added(header.grants, installed.grants),
        matches=_added(header.matches, installed.matches),
        connects=_added(header.connects, installed.connects),
        lifted_excludes=_added(installed.excludes, header.excludes),
        background=header.background and not installed.background,
        other_origin=origin != installed.origin,
        storage_name=None if header.storage_name == installed.storage_name else header.storage_name,
        requires=_added(header.requires, installed.requires),
        crontab=None if header.crontab == installed.crontab else header.crontab,
        frames=bool(header.matches) and installed.noframes and not header.noframes,
    )
    return escalation if any(msgspec.structs.astuple(escalation)) else None


def _added(new: list[str], old: list[str]) -> list[str]:
    known = set(old)
    return [item for item in new if item not in known]
