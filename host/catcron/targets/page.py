"""A page as a tree of the things that it shows, over one list of its texts."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from catcron.targets import words
from catcron.web.visible import is_hidden, is_struck

# A thing with more texts than this is a part of the page, and no single value.
VALUE_SIZE = 4
HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_FIELDS = frozenset(["input", "select", "textarea"])
# What is in these is no text of the page's.
_CLOSED = _FIELDS | {"img"}
_CONTROLS = _FIELDS | {"a", "button", "summary"}
_CONTROL_ROLES = frozenset(
    "button link tab menuitem option checkbox radio switch combobox textbox searchbox".split()  # noqa: SIM905
)
# One of these is not the same thing as what holds it, even while it is the only one there.
_MEMBERS = frozenset(["li", "tr", "td", "th", "dd", "dt"])
# Apps build their tables of other elements, and say so.
_TAGS_BY_ROLE: dict[str | None, str] = {
    "table": "table",
    "grid": "table",
    "rowgroup": "tbody",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str | None]
    node: LexborNode


class Thing:
    """An element together with its wrappers, which a redesign adds and removes freely."""

    __slots__ = ("children", "control", "elements", "end", "known", "parent", "start", "texts")

    def __init__(self, element: Element, parent: "Thing | None", start: int) -> None:
        # From the outside in.
        self.elements = [element]
        self.parent = parent
        self.children: list[Thing] = []
        # It covers `page.texts[start:end]`, of which it has `texts` directly.
        self.start = self.end = start
        self.texts: list[int] = []
        self.control: Element | None = None
        # What has been worked out about it.
        self.known: dict[str, Any] = {}

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def tag(self) -> str:
        return self.elements[0].tag

    @property
    def node(self) -> LexborNode:
        return self.elements[0].node

    @property
    def place(self) -> int:
        """Among its parent's children."""
        if "place" not in self.known and self.parent:
            for place, child in enumerate(self.parent.children):
                child.known["place"] = place
        return int(self.known.get("place", 0))

    def has_tag(self, tags: frozenset[str] | tuple[str, ...]) -> bool:
        return any(element.tag in tags for element in self.elements)

    def values(self, *names: str) -> list[str]:
        return [it for each in self.elements for name in names if (it := each.attributes.get(name))]

    def outwards(self) -> "Iterator[Thing]":
        """Itself, and then what it lies in."""
        thing: Thing | None = self
        while thing:
            yield thing
            thing = thing.parent

    def inwards(self) -> "Iterator[Thing]":
        """Itself, and then all that is in it, in the page's order."""
        ahead = [self]
        while ahead:
            yield (thing := ahead.pop())
            ahead += thing.children[::-1]

    def holds(self, other: "Thing") -> bool:
        return self.start <= other.start <= other.end <= self.end and self in other.outwards()

    def overlaps(self, other: "Thing") -> bool:
        return self.holds(other) or other.holds(self)


class Page:
    def __init__(self, top: LexborNode, url: str = "", title: str = "") -> None:
        self.url, self.title = url, title
        # A field, or a control with no words, has an empty one.
        self.texts: list[str] = []
        self.owners: list[Thing] = []
        self.top = Thing(Element(top.tag or "", top.attributes, top), None, 0)
        # What has been worked out about it.
        self.known: dict[str, Any] = {}
        self.things = self._read()

    def text(self, thing: Thing, most: int = 12) -> str:
        """Of its first few texts."""
        return " ".join(filter(None, self.texts[thing.start : min(thing.end, thing.start + most)]))

    def thing_at(self, node: LexborNode) -> Thing | None:
        """None if it is not shown."""
        if thing := self._by_node.get(node.mem_id):
            return thing
        while parent := node.parent:
            if (thing := self._by_node.get((node := parent).mem_id)) is not None:
                return thing if thing.has_tag(_CLOSED) else None
        return None

    def with_attribute(self, name: str) -> list[tuple[Thing, str]]:
        return self._by_attribute.get(name, [])

    def starting_in(self, start: int, end: int) -> list[Thing]:
        first, last = (bisect_left(self.things, at, key=lambda it: it.start) for at in (start, end))
        return self.things[first:last]

    def is_struck(self, thing: Thing) -> bool:
        around = (each for _, each in zip(range(3), thing.outwards(), strict=False))
        return any(is_struck(it.tag, it.attributes) for each in around for it in each.elements)

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each text stands, by its words."""
        places = defaultdict(list)
        for index, text in enumerate(self.texts):
            places[words.plain(text)].append(index)
        return dict(places)

    @cached_property
    def headings(self) -> list[Thing]:
        return [thing for thing in self._tagged(HEADINGS) if thing.size]

    @cached_property
    def by_id(self) -> dict[str, Thing]:
        return {name: thing for thing, name in self.with_attribute("id")}

    @cached_property
    def labels_for(self) -> dict[str, Thing]:
        return {name: thing for thing, name in self.with_attribute("for")}

    @cached_property
    def subject(self) -> list[str]:
        main = next((each for each in self.by_tag.get("h1", []) if each.size), None)
        return [words.plain(self.title), words.plain(self.text(main)) if main else ""]

    def _tagged(self, tags: frozenset[str]) -> list[Thing]:
        found = {thing for tag in tags for thing in self.by_tag.get(tag, [])}
        return sorted(found, key=lambda thing: thing.end)

    @cached_property
    def by_tag(self) -> dict[str, list[Thing]]:
        found = defaultdict(list)
        for thing in self.things:
            for element in thing.elements:
                found[element.tag].append(thing)
        return dict(found)

    @cached_property
    def _by_attribute(self) -> dict[str, list[tuple[Thing, str]]]:
        found = defaultdict(list)
        for thing in self.things:
            for element in thing.elements:
                for name, value in element.attributes.items():
                    found[name].append((thing, value or ""))
        return dict(found)

    @cached_property
    def _by_node(self) -> dict[int, Thing]:
        return {each.node.mem_id: thing for thing in self.things for each in thing.elements}

    def _read(self) -> list[Thing]:
        things, texts = [self.top], self.texts
        # A page may be nested too deeply for recursion.
        inside = [(self.top, self.top.node.iter(include_text=True))]
        while inside:
            thing, nodes = inside[-1]
            for node in nodes:
                tag = node.tag or ""
                if tag == "-text":
                    if text := (node.text_content or "").strip():
                        self._add_text(thing, text)
                elif node.is_element_node and not is_hidden(tag, attributes := node.attributes):
                    tag = _TAGS_BY_ROLE.get(attributes.get("role"), tag)
                    child = Thing(Element(tag, attributes, node), thing, len(texts))
                    things.append(child)
                    thing.children.append(child)
                    inner = iter(()) if tag in _CLOSED else node.iter(include_text=True)
                    inside.append((child, inner))
                    break
            else:
                inside.pop()
                self._close(thing)
        return [thing for thing in things if thing.elements]

    def _add_text(self, thing: Thing, text: str) -> None:
        if self.owners and self.owners[-1] is thing:  # React writes one text as several.
            self.texts[-1] += f" {text}"
        elif text in (":", "：") and self.texts and self.texts[-1]:  # It ends the label before it.
            self.texts[-1] += text
        else:
            thing.texts.append(len(self.texts))
            self.texts.append(text)
            self.owners.append(thing)

    def _close(self, thing: Thing) -> None:
        tag, attributes, _ = element = thing.elements[0]
        if _is_control(tag, attributes):
            thing.control = element
        if thing.start == len(self.texts) and (thing.control or tag == "img"):
            self._add_text(thing, "")
        thing.end = len(self.texts)
        if thing.texts or not thing.parent:
            return
        for child in thing.children:
            if child.end > child.start:
                is_all = child.start == thing.start and child.end == thing.end
                if is_all and child.tag not in _MEMBERS and not (child.control and thing.control):
                    self._absorb(thing, child)
                return

    def _absorb(self, wrapper: Thing, inner: Thing) -> None:
        at = wrapper.children.index(inner)
        wrapper.children[at : at + 1] = inner.children
        wrapper.elements += inner.elements
        wrapper.control, wrapper.texts = wrapper.control or inner.control, inner.texts
        for child in inner.children:
            child.parent = wrapper
        for index in inner.texts:
            self.owners[index] = wrapper
        inner.elements = []


def _is_control(tag: str, attributes: dict[str, str | None]) -> bool:
    if tag in _CONTROLS:
        return attributes.get("type") != "hidden"
    return attributes.get("role") in _CONTROL_ROLES or "contenteditable" in attributes
