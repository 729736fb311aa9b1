"""What is watched, and how it has changed, as scripts and the dashboard see them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from catcron.protocol.options import option
from catcron.protocol.structs import Data, Params
from catcron.protocol.targets import Phrase, Selector, Target

Ignored = Annotated[list[Selector | Target], Meta(max_length=100)]
Delay = Annotated[int, Meta(ge=0, le=120)] | Annotated[float, Meta(ge=0, le=120)]
Percent = Annotated[float, Meta(gt=0)]
ReadAs = Literal["text", "number", "items"]


class Condition(Params, omit_defaults=True):
    below: Annotated[float | None, option("Go on only if the number is less.", "N")] = None
    above: Annotated[float | None, option("Go on only if the number is greater.", "N")] = None
    change_percent: Annotated[
        Percent | None, option("Go on only if the number has moved by this much.", "N")
    ] = None
    contains: Annotated[Phrase | None, option("Go on only if the text has this.")] = None
    lacks: Annotated[Phrase | None, option("Go on only if the text does not have this.")] = None


class Watch(Params, omit_defaults=True):
    """With no `url`, it reads the page that the task's steps have left."""

    url: Annotated[
        str,
        Meta(max_length=8192),
        option("Run only if this page or feed has changed.", "URL", flag="watch"),
    ] = ""
    selector: Annotated[Selector | None, option("The part of the page to watch.", "CSS")] = None
    browser: Annotated[
        bool | None,
        option(
            "Read with your logins. By default, only if its script may.", label="in the browser"
        ),
    ] = None
    ignore: Annotated[Ignored | None, option("Parts that do not count.", "CSS")] = None
    delay_seconds: Annotated[
        Delay | None, option("An extra wait in the browser.", label="extra wait")
    ] = None
    target: Annotated[Target | None, option("The thing to watch, in place of `selector`.")] = None
    path: Annotated[Selector | None, option("The part of a JSON reply.", "JSONPATH")] = None
    read_as: Annotated[
        ReadAs | None, option("What the part is. By default, text.", flag="as", label="read as")
    ] = field(default=None, name="as")
    when: Annotated[Condition | None, option("What must hold for the run to go on.")] = None

    def part(self) -> Target | None:
        return Target(selector=self.selector) if self.selector else self.target

    def ignored(self) -> list[Target]:
        return [Target(selector=it) if isinstance(it, str) else it for it in self.ignore or []]

    def only_selector(self) -> str | None:
        """The one element that is all that need be read, if that is known beforehand."""
        part = self.part()
        if self.read_as == "items" or not all(each.selector for each in self.ignored()):
            return None
        return part.selector if part else "body"


class Change(Data):
    # A unified diff of the lines. For a feed, each new entry with its link.
    diff: str
    # All of the watched text, as it is now.
    text: str


class Preview(Data):
    url: str
    title: str
    text: str
    # What a run would have as its `data`.
    data: Any = None
    # Of the part's words. It equals that of a `Pick` if the same was read as was picked.
    digest: str = ""


class Suggestion(Data):
    # With `browser` set.
    watch: Watch
    preview: Preview


class Pick(Data):
    """One thing that the user may have meant by a click."""

    # The thing itself, the same part of whichever row is first, or the list that it is in.
    meaning: Literal["this", "first", "list"]
    # Absent for the whole page.
    target: Target | None
    # How it can be read, from the likeliest.
    ways: list[ReadAs]
    # Its start.
    text: str
    digest: str


class Proposal(Data):
    picks: list[Pick]
    ignore: list[Target]
    # For each of `ignore`, the numbers of the elements that it covers.
    covered: list[list[int]]


class Piece(Data):
    """A stretch of text in a word-level diff. A `gap` stands for text that was left out."""

    kind: Literal["same", "removed", "added", "gap"]
    text: str = ""
    # Of an item.
    link: str | None = None


class ShownChange(Data):
    url: str
    pieces: list[Piece]
