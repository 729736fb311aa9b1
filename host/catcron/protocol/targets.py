"""Naming one thing on a page, and what is shown to the user when it cannot be found."""

from typing import Annotated, Literal

from msgspec import Meta

from catcron.protocol.options import option
from catcron.protocol.reasons import Why
from catcron.protocol.structs import Data, Params

Selector = Annotated[str, Meta(min_length=1, max_length=1000)]
Phrase = Annotated[str, Meta(min_length=1, max_length=300)]
Clue = Annotated[str, Meta(max_length=400)]
ClueList = Annotated[list[Clue], Meta(max_length=120)]


class RowClues(Params, omit_defaults=True):
    """What tells a row or a card from the others of its list."""

    # Its texts. The first is its name, and `least` of them must be there.
    names: ClueList = []
    least: int = 1
    # The address or id that is its own.
    link: Clue | None = None
    # Where its links led, by their words.
    links: Annotated[dict[Clue, Clue], Meta(max_length=20)] = {}
    # The heading of its list.
    section: Clue | None = None
    # The column in which its name stood.
    column: Clue | None = None
    # How many texts it had.
    size: int = 1


class Clues(Params, omit_defaults=True):
    """What catcron remembers of a thing. Pass it on as it is: its form may change."""

    version: Literal[1]
    # For the user to know it by.
    title: Clue
    # All that was noted of it, each as `kind:value`.
    marks: ClueList
    # Each is a set of marks that nothing else had.
    keys: Annotated[list[ClueList], Meta(max_length=40)]
    # Those that it lies in, from the inside out.
    rows: Annotated[list[RowClues], Meta(max_length=5)] = []
    # If the innermost may be mere layout: the names that nothing else on the whole page had.
    page_keys: ClueList = []
    # The headings of the page's other sections.
    other_sections: ClueList = []
    # The page's title and main heading.
    subject: ClueList = []
    size: int = 1
    # It is there to be used and not to be read, so its own words count.
    is_control: bool = False
    # It holds other things. Once it holds more, it is not mistaken for its former only one.
    is_holder: bool = False
    # It stands for its like in each row of a list.
    in_every_row: bool = False
    # It stands for its like in whichever row is first.
    in_first_row: bool = False
    # Of a control that nothing else names: a digest of its place and of all the text around it.
    surroundings: Clue | None = None
    # For the user to know a control's row by.
    row_title: Clue | None = None
    # The host of the frame that it is in, if that is not of the page's own origin.
    frame: Clue | None = None


# The clues of each target, from the newest, by a digest of that target.
Learned = dict[str, list[Clues]]


class Target(Params, omit_defaults=True):
    """Has one of `selector`, `pick`, `name` and `clues`."""

    selector: Annotated[Selector | None, option("Whatever this CSS matches, each time.")] = None
    pick: Annotated[
        Selector | None, option("Remember the thing that this finds at the first read.", "CSS")
    ] = None
    name: Annotated[Phrase | None, option("The thing with this label.", flag="label")] = None
    role: Annotated[Phrase | None, option("Its kind, such as button, link or table.")] = None
    within: Annotated[Phrase | None, option("A text of its row, card or section.")] = None
    clues: Annotated[
        Clues | None, option("What the picker wrote.", "JSON|FILE", label="picked")
    ] = None

    def __post_init__(self) -> None:
        ways = (self.selector, self.pick, self.name, self.clues)
        if sum(way is not None for way in ways) != 1:
            raise ValueError(Why.oneWayToName())
        if (self.role or self.within) and not self.name:
            raise ValueError(Why.needsName())

    def title(self) -> str:
        named = " › ".join(filter(None, [self.within, self.name]))
        return self.clues.title if self.clues else self.selector or self.pick or named


class Box(Data):
    """In parts of a picture's width and height."""

    left: float
    top: float
    width: float
    height: float


class Candidate(Data):
    """A thing that may be the one that was looked for."""

    text: str
    # What stands beside it, such as its label and its row's name.
    place: str
    # Absent if nothing tells it from other things.
    target: Target | None = None
    # Where it was at that read. Absent inside a shadow tree or a frame.
    selector: str | None = None
    box: Box | None = None


class Doubt(Data):
    """The best candidates, when none of them clearly is the thing."""

    candidates: list[Candidate]
    # A JPEG.
    picture: bytes | None = None
    # If it is a step's and not the watch's: its number from 0, after that of any `if` around it.
    step: list[int] | None = None
