"""What is watched, and how it has changed, as scripts and the dashboard see them."""

from typing import Annotated, Literal

from msgspec import Meta

from catcron.protocol.options import option
from catcron.protocol.structs import Data, Params

Selector = Annotated[str, Meta(min_length=1, max_length=1000)]
Selectors = Annotated[list[Selector], Meta(max_length=100)]
Delay = Annotated[int, Meta(ge=0, le=120)] | Annotated[float, Meta(ge=0, le=120)]


class Watch(Params, omit_defaults=True):
    url: Annotated[
        str,
        Meta(max_length=8192),
        option("Run only if this page or feed has changed.", "URL", flag="watch"),
    ]
    selector: Annotated[Selector | None, option("The part of the page to watch.", "CSS")] = None
    browser: Annotated[
        bool | None,
        option(
            "Read with your logins. By default, only if its script may.", label="in the browser"
        ),
    ] = None
    ignore: Annotated[Selectors | None, option("Parts that do not count.", "CSS")] = None
    delay_seconds: Annotated[
        Delay | None, option("An extra wait in the browser.", label="extra wait")
    ] = None


class Change(Data):
    # A unified diff of the lines. For a feed, each new entry with its link.
    diff: str
    # All of the watched text, as it is now.
    text: str


class Preview(Data):
    url: str
    title: str
    text: str


class Suggestion(Data):
    # With `browser` set.
    watch: Watch
    preview: Preview


class Piece(Data):
    """A stretch of text in a word-level diff. A `gap` stands for text that was left out."""

    kind: Literal["same", "removed", "added", "gap"]
    text: str = ""
    # Of a feed's entry.
    link: str | None = None


class ShownChange(Data):
    url: str
    pieces: list[Piece]
