"""A fetched or a rendered page, in the one form that targets are looked for in."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborHTMLParser, LexborNode

from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Reason, Why
from catcron.protocol.targets import Doubt
from catcron.web import markup

if TYPE_CHECKING:
    from catcron.targets.page import Page, Thing

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Lost(CatcronError):
    """A target was not found."""

    def __init__(self, reason: Reason, doubt: Doubt) -> None:
        super().__init__("notFound", reason)
        self.doubt = doubt


@dataclass
class Scene:
    url: str
    title: str
    top: LexborNode
    select: Callable[[str], list[LexborNode]]
    language: str = ""
    # What its links are relative to.
    base: str = ""

    @cached_property
    def page(self) -> "Page":
        from catcron.targets.page import Page  # A watch by selector need not load the matcher.

        return Page(self.top, self.base or self.url, self.title)

    def thing_numbered(self, number: int) -> "Thing":
        """What the user has pointed at, by the browser's number for its element."""
        is_there = 0 <= number < len(self.elements)
        if (thing := self.page.thing_at(self.elements[number]) if is_there else None) is None:
            raise Why.cannotBeNamed.error()
        return thing

    def blank(self, nodes: list[LexborNode]) -> None:
        """Hide them where they stand, so that a cell keeps its column."""
        for node in nodes:
            for child in list(node.iter(include_text=True)):
                child.remove(recursive=False)
            for name in node.attributes:
                del node.attrs[name]
            node.attrs["hidden"] = ""
        if nodes:
            self.__dict__.pop("page", None)

    @cached_property
    def elements(self) -> list[LexborNode]:
        """As the browser numbers them."""
        return [each for each in self.top.traverse() if each.is_element_node]


def of_tree(tree: LexborHTMLParser, url: str) -> Scene:
    language = (tree.root and tree.root.attributes.get("lang")) or ""
    base = tree.head and tree.head.css_first("base[href]")
    return Scene(
        url,
        markup.title_of(tree),
        markup.top_of(tree),
        lambda selector: markup.matches(tree, selector),
        language,
        markup.absolute(url, (base and base.attributes["href"]) or "") or url,
    )


def of_shown(shown: ShownHtml) -> Scene:
    """As XML, since an HTML parser would rearrange what scripts have built."""
    body = markup.top_of(markup.parse_xml(_NOT_IN_XML.sub(" ", shown.html)))
    top = body.first_child or body

    def select(selector: str) -> list[LexborNode]:
        return [scene.elements[number] for number in shown.matches.get(selector, [])]

    scene = Scene(shown.url, shown.title, top, select, top.attributes.get("lang") or "")
    return scene
