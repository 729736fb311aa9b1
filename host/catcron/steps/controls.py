"""Noting down the control that the user has just used in the recorder."""

import re

from catcron.protocol.jobs.steps import DescribeControl
from catcron.protocol.reasons import Why
from catcron.protocol.recording import Control, ControlKind
from catcron.protocol.targets import Target
from catcron.rpc.client import Client
from catcron.targets import controls
from catcron.targets.page import VALUE_SIZE, Page, Thing
from catcron.targets.scene import Scene, of_shown
from catcron.watch.extract import too_long
from catcron.web import walls
from catcron.web.hosts import host_of

# A click on something with more texts than this is a click beside the controls.
LAYOUT_SIZE = 3 * VALUE_SIZE


def describe(job: DescribeControl, engine: Client) -> Control:
    if job.page.truncated:
        raise too_long()
    scene = of_shown(job.page)
    is_there = 0 <= job.element < len(scene.elements)
    if (thing := scene.page.thing_at(scene.elements[job.element]) if is_there else None) is None:
        raise Why.cannotBeNamed.error()
    noted = controls.describe(scene.page, thing)
    first = controls.describe_in_first_row(scene.page, thing)
    if noted.surroundings and controls.fitting(scene.page, noted) != [thing]:
        raise Why.cannotBeNamed.error()
    for each in filter(None, [noted, first]):
        each.frame = host_of(scene.url) if job.is_in_frame else None
    names = [name for row in noted.rows[:1] for name in row.names[:1]] or [noted.title]
    return Control(
        Target(clues=noted),
        Target(clues=first) if first else None,
        is_dated=bool(re.search(r"\d", names[0])),
        kind=_kind(scene, thing, noted.title),
    )


def _kind(scene: Scene, thing: Thing, title: str) -> ControlKind:
    if thing.control is None:
        return "blank" if _is_blank(scene.page, thing) else "other"
    tag, attributes, node = thing.control
    if tag != "input" or attributes.get("type") in ("submit", "button"):
        return "signIn" if walls.says_sign_in(title) else "link" if tag == "a" else "other"
    if walls.is_code_field(node):
        return "code"
    if (password := walls.password_field(scene.top)) and password.mem_id == node.mem_id:
        return "password"
    is_suggesting = attributes.get("role") == "combobox" or "autocomplete" in (
        attributes.get("class") or ""
    )
    return "suggesting" if is_suggesting else "other"


def _is_blank(page: Page, thing: Thing) -> bool:
    return thing is page.top or thing.size > LAYOUT_SIZE
