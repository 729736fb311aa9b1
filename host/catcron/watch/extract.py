"""Taking the watched part out of a page, a feed or a file, as text, a number or items.

Most watches read text by a selector, so the slower imports wait until they are needed.
"""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

import msgspec
from selectolax.lexbor import LexborNode

from catcron.protocol.addresses import shown_address
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why
from catcron.protocol.targets import Doubt
from catcron.protocol.watch import Watch
from catcron.targets.scene import Lost, Scene, of_tree
from catcron.watch import json_data, undecodable
from catcron.watch.reading import Item, Memory, Reading
from catcron.web import markup, walls
from catcron.web.documents import Document
from catcron.web.hosts import has_moved
from catcron.web.visible import text_of, tidy

MAX_CHARACTERS = 500_000
PLACEHOLDER = re.compile(
    r"(now |page )?(loading( \w+)?|please wait|読み込み中|読込中|加载中|正在加载)"
    r"\s?(\.{2,}|…+|・・・)"
    r"|(you need to|please) enable javascript.{0,60}",
    re.IGNORECASE,
)
_ATTRIBUTE_LINE = re.compile(r"^@.*\n?", re.MULTILINE)


@dataclass
class Extraction:
    watch: Watch
    memory: Memory
    in_browser: bool

    def of_document(self, document: Document) -> Reading:
        reading = self._of_document(document)
        reading.document = document
        return reading

    def _of_document(self, document: Document) -> Reading:
        watch, url, source = self.watch, document.url, document.source
        is_whole = not (watch.part() or watch.path)
        if is_whole and document.may_be_feed and (reading := _of_feed(document)):
            return reading
        if watch.path or (is_whole and source.lstrip()[:1] in ("{", "[")):
            if (data := json_data.parse(source)) is not msgspec.UNSET:
                return self._of_json(url, data, len(source))
            if watch.path:
                if document.kind == "html":
                    self.refuse_walls(of_tree(markup.parse(source), url))
                raise Why.notJson.error(shown_address(url))
        has_parts = watch.part() or watch.ignore or watch.read_as
        if document.kind == "xml" and has_parts:
            return self.of_scene(of_tree(markup.parse_xml(source), url), is_xml=True)
        if document.kind == "html" or watch.part():
            return self.of_scene(of_tree(markup.parse_page(source), url))
        reading = Reading(url, "", tidy(source))
        if watch.read_as == "items":
            reading.items = [Item(line) for line in reading.text.splitlines()]
        return self._finished(reading)

    def _of_json(self, url: str, data: Any, length: int) -> Reading:
        watch, as_items = self.watch, self.watch.read_as == "items"
        data = json_data.select(data, watch.path, as_items) if watch.path else data
        reading = Reading(url, "", tidy(json_data.as_text(data)))
        if as_items:
            reading.items = json_data.items_of(data, url)
        elif watch.read_as == "number" and type(data) in (int, float):
            from catcron.figures import Figure

            reading.figure = Figure(data, reading.text, None)
        return self._finished(reading, min(length, len(reading.text)))

    def of_scene(self, scene: Scene, is_xml: bool = False) -> Reading:
        watch = self.watch
        if watch.path:
            self.refuse_walls(scene)
            raise Why.notJson.error(shown_address(scene.url))
        if has_moved(watch.url, scene.url):
            self.refuse_walls(scene)
        try:
            parts, memory = self._parts(scene)
        except Lost:
            self.refuse_walls(scene)
            raise
        if not (is_xml or self.in_browser or watch.read_as):
            memory.markup_digest = _digest_of(parts[0])
        if memory.markup_digest and memory.markup_digest == self.memory.markup_digest:
            text = self.memory.last_text
        else:
            text = "\n".join(text_of(each, is_xml) for each in parts)
        reading = Reading(scene.url, scene.title, text, memory=memory, scene=scene, part=parts[0])
        if not is_xml:
            self._check_part(reading, parts[0])
        elif watch.read_as == "number":
            reading.text = _ATTRIBUTE_LINE.sub("", text) or text
        if watch.read_as == "items":
            from catcron.watch import items

            reading.items = items.of_parts(scene, parts, memory.selects_items, is_xml)
        return self._finished(reading, language=scene.language)

    def _parts(self, scene: Scene) -> tuple[list[LexborNode], Memory]:
        """Without what is ignored. There are several only if they are a list's items."""
        watch, target, memory = self.watch, self.watch.part(), Memory()
        if selector := watch.only_selector():
            parts = scene.select(selector)[:1] if target else [scene.top]
            ignored = [(it, scene.select(it.selector or "")) for it in watch.ignored()]
        else:
            from catcron.targets.locator import Locator

            locator = Locator(scene, watch.url, self.memory.learned, self.memory.last_text)
            parts = locator.find(target) if target else [scene.top]
            ignored = [(it, locator.find_ignored(it)) for it in watch.ignored()]
            memory.learned = locator.learned
        if not parts:
            raise self.no_match(scene)
        if watch.read_as == "items" and target and target.selector:
            memory.selects_items = len(parts) > 1 or self.memory.selects_items
        parts = parts if memory.selects_items else parts[:1]
        around = {node.mem_id for node in (parts[0], *markup.ancestors(parts[0]))}
        for each, nodes in ignored:
            if not memory.selects_items and any(node.mem_id in around for node in nodes):
                raise Why.ignoresAll.error(each.title(), at="ignore")
            scene.blank(nodes)
        return parts, memory

    def _check_part(self, reading: Reading, part: LexborNode) -> None:
        if walls.is_robot_check(reading.title, reading.text):
            raise walls.robot_check(reading.url, self.in_browser)
        reading.has_password_field = walls.password_field(part) is not None
        is_wall = reading.has_password_field and walls.is_sign_in_page(part, reading.title)
        if is_wall and not walls.is_sign_in_address(self.watch.url):
            raise walls.login_missing(reading.url, self.in_browser)
        refuse_frame(part, reading.text, reading.url)

    def _finished(self, reading: Reading, length: int = 0, language: str = "") -> Reading:
        undecodable.take_marks(reading)
        if (length or len(reading.text)) > MAX_CHARACTERS:
            raise too_long()
        cure = Why.setDelay() if self.in_browser else Why.mayNeedJavaScript()
        # Either would count as unchanged for ever. An empty element may be news.
        if not reading.text and not (self.watch.part() or self.watch.path):
            raise Why.noText.error(cure)
        if PLACEHOLDER.fullmatch(reading.text):
            raise Why.tooLittleText.error(reading.text, cure)
        if self.watch.read_as == "number" and not reading.figure:
            from catcron import figures

            reading.figure = figures.read(reading.text, language)
        return reading

    def refuse_walls(self, scene: Scene) -> None:
        if walls.is_robot_check(scene.title, text_of(scene.top)):
            raise walls.robot_check(scene.url, self.in_browser)
        if walls.is_sign_in_page(scene.top, scene.title):
            raise walls.login_missing(scene.url, self.in_browser)

    def no_match(self, scene: Scene) -> Lost:
        why = Why.noMatch if self.in_browser else Why.noMatchFetched
        why = Why.noMatchSignIn if walls.password_field(scene.top) else why
        target = self.watch.part()
        assert target
        option = "selector" if self.watch.selector else "target"
        return Lost(Why.field(option, why(target.selector or target.pick)), Doubt([]))


def refuse_frame(part: LexborNode, text: str, url: str) -> None:
    """A part that is nothing but a frame which cannot be seen into would never change."""
    is_frame = part.tag == "iframe" or not text
    frame = part.css_first("iframe[src], x-iframe[src]") if is_frame else None
    if frame and (address := markup.absolute(url, frame.attributes["src"] or "")):
        raise Why.foreignFrame.error(shown_address(address))


def _digest_of(part: LexborNode) -> str | None:
    """None if it has letters that could not be decoded, whose marks its stored text lacks."""
    html = part.html or ""
    return None if "\ufffd" in html else hashlib.sha256(html.encode()).hexdigest()


def too_long() -> CatcronError:
    return Why.pageTooLong.error(MAX_CHARACTERS)


def _of_feed(document: Document) -> Reading | None:
    from catcron.watch import items
    from catcron.web import feeds

    if (feed := feeds.read(document)) is None:
        return None
    text = clip("\n".join(entry.headline() for entry in feed.entries), MAX_CHARACTERS)
    found = items.of_entries(feed.entries)
    return Reading(document.url, feed.title, text, items=found, entries=feed.entries)
