"""Noting down the control that the user has just used in the recorder."""

import re

from selectolax.lexbor import LexborNode

from catcron.protocol.jobs.steps import DescribeControl
from catcron.protocol.reasons import Why
from catcron.protocol.recording import Control, ControlKind
from catcron.protocol.targets import Target
from catcron.rpc.client import Client
from catcron.targets import controls
from catcron.targets.page import VALUE_SIZE, Page, Thing
from catcron.targets.roles import is_pressed
from catcron.targets.scene import Scene, of_shown
from catcron.watch.extract import too_long
from catcron.web import walls
from catcron.web.hosts import host_of
from catcron.web.markup import ancestors
from catcron.web.visible import text_of

# A click on something with more texts than this is a click beside the controls.
LAYOUT_SIZE = 3 * VALUE_SIZE


def describe(job: DescribeControl, engine: Client) -> Control:
    if job.page.truncated:
        raise too_long()
    scene = of_shown(job.page)
    thing = scene.thing_numbered(job.element)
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
        field=next(iter(thing.values("name")), None),
    )


def _kind(scene: Scene, thing: Thing, title: str) -> ControlKind:
    if thing.control is None:
        return "blank" if _is_blank(scene.page, thing) else "other"
    tag, attributes, node = thing.control
    form = next((each for each in ancestors(node) if each.tag == "form"), scene.top)
    if walls.is_code_field(node) or (is_pressed(thing) and tag != "a" and _is_for_code(form)):
        return "code"
    if is_pressed(thing):
        return "signIn" if walls.says_sign_in(title) else "link" if tag == "a" else "other"
    if (password := walls.password_field(scene.top)) and password.mem_id == node.mem_id:
        # A form may also ask for the password to confirm a payment, which is never to be skipped.
        around = [scene.title, text_of(form)[:2000], *(it.text() for it in scene.top.css("h1"))]
        if walls.is_sign_in_address(scene.url) or any(map(walls.says_sign_in, around)):
            return "password"
    is_suggesting = attributes.get("role") == "combobox" or "autocomplete" in (
        attributes.get("class") or ""
    )
    return "suggesting" if is_suggesting else "other"


def _is_for_code(form: LexborNode) -> bool:
    fields = form.css("textarea, select, input:not([hidden], [type=checkbox], [type=submit])")
    return walls.asks_for_code(form) and all(map(walls.is_code_field, fields))


def _is_blank(page: Page, thing: Thing) -> bool:
    return thing is page.top or thing.size > LAYOUT_SIZE
