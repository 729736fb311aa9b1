"""What one read of a watch has found."""

from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from catcron.protocol.structs import Data
from catcron.protocol.targets import Learned
from catcron.web.documents import Document

if TYPE_CHECKING:
    from catcron.figures import Figure
    from catcron.targets.scene import Scene
    from catcron.web.feeds import Entry


class Item(Data):
    text: str = ""
    link: str | None = None
    # A feed's or a record's own id, or a row's number.
    id: str | None = None
    # The words of its link.
    title: str = ""
    # Of a feed's entry: its date as written, and a digest of its summary.
    date: str = ""
    body: str = ""

    def as_data(self) -> dict[str, str]:
        return {"text": self.text} | ({"link": self.link} if self.link else {})


@dataclass
class Memory:
    """What earlier reads have shown of how to read this page."""

    # The clues of its targets.
    learned: Learned = field(default_factory=dict)
    # The selector has matched several, so a single match is an item and not a list.
    selects_items: bool = False
    last_text: str = ""
    # Of the markup that gave that text. Telling that it is the same costs a tenth of reading it.
    markup_digest: str | None = None


@dataclass
class Reading:
    url: str
    title: str
    text: str
    _: KW_ONLY
    figure: "Figure | None" = None
    items: list[Item] | None = None
    entries: "list[Entry] | None" = None
    memory: Memory = field(default_factory=Memory)
    has_password_field: bool = False
    # Of the bytes behind the text's undecodable letters, which all look alike.
    bytes_digest: str | None = None
    # What it was read from.
    document: Document | None = None
    scene: "Scene | None" = None
    part: LexborNode | None = None
