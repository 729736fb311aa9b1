"""What kind of thing it is: a button, a field, a list, a heading."""

import re
from collections.abc import Iterable

from catcron.targets.page import HEADINGS, VALUE_SIZE, Page, Thing

ROLES = {
    **{tag: tag for tag in ["h1", "main", "nav", "table", "time", "img", "form", "pre", "button"]},
    **dict.fromkeys(HEADINGS - {"h1"}, "heading"),
    **dict.fromkeys(["ul", "ol"], "list"),
    **dict.fromkeys(["tr", "li"], "row"),
    **dict.fromkeys(["td", "th"], "cell"),
    "a": "link",
    "summary": "button",
    "select": "combobox",
    "textarea": "textbox",
}
_INPUT_ROLES = {
    **dict.fromkeys(["submit", "button", "reset", "image"], "button"),
    **{kind: kind for kind in ["checkbox", "radio", "file"]},
}
PRESSED = frozenset(["link", "button", "tab", "menuitem", "option"])
FIELDS = frozenset(["textbox", "searchbox", "combobox", "checkbox", "radio", "switch", "file"])
# The role of a text that only a screen reader gives, which nobody can have pointed at.
UNSEEN = "unseen"
WORDLESS = "wordless"
_FOR_SCREEN_READERS = re.compile(r"(sr-only|visually-?hidden|screen-reader-text|offscreen)(\s|$)")


def is_pressed(thing: Thing) -> bool:
    """A link or a button, as against a field."""
    return thing.control is not None and _of_element(*thing.control[:2]) in PRESSED


def is_field(thing: Thing) -> bool:
    return thing.control is not None and not is_pressed(thing)


def _of_element(tag: str, attributes: dict[str, str | None]) -> str | None:
    role = attributes.get("role")
    if role and role not in ("presentation", "none") and tag not in ("table", "tr", "td", "th"):
        return role[:30]
    if tag == "input":
        return _INPUT_ROLES.get((attributes.get("type") or "").lower(), "textbox")
    return "textbox" if "contenteditable" in attributes else ROLES.get(tag)


def role_of(page: Page, thing: Thing) -> Iterable[str | None]:
    roles = [_of_element(each.tag, each.attributes) for each in thing.elements]
    is_unseen = _FOR_SCREEN_READERS.search(thing.elements[0].attributes.get("class") or "")
    if not thing.control:
        is_wordless = 0 < thing.size <= VALUE_SIZE and not page.text(thing)
        roles += [UNSEEN] * bool(is_unseen) + [WORDLESS] * is_wordless
    return roles
