"""What a turn ends with."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote

from catcron.protocol.errors import CatcronError
from catcron.protocol.messages import Citation, Part, Text, ToolCall, of_kind

# One line of at most this length, ahead of the first search, only says that a search is coming.
_OPENER_CHARACTERS = 200


@dataclass(frozen=True)
class Answer:
    text: str
    sources: list[Citation] = field(default_factory=list)
    # The call with which the model ended the turn, in place of a text.
    ended_by: ToolCall | None = None
    # Why each call that reaches outside failed, if there were some and none worked.
    unreached: list[CatcronError] = field(default_factory=list)

    def as_markdown(self) -> str:
        titles = {source.url: source.title for source in self.sources}
        links = [_link(url, title) for url, title in titles.items() if re.match("https?://", url)]
        return "\n\n".join(filter(None, [self.text, "\n".join(links)]))


def answer_in(parts: list[Part]) -> Answer:
    """Citations cut a passage into many parts, and searches stand between the passages."""
    passages = [""]
    for part in parts:
        if isinstance(part, Text):
            passages[-1] += part.text
        elif isinstance(part, ToolCall):
            passages.append("")
    first, *later = (passage.strip() for passage in passages)
    is_opener = len(first) <= _OPENER_CHARACTERS and not re.search(r"^#|\n", first)
    text = "\n\n".join(filter(None, later if later and is_opener else [first, *later]))
    return Answer(text, [source for part in of_kind(parts, Text) for source in part.sources])


def _link(url: str, title: str) -> str:
    label = re.sub(r"([\\\[\]<>*_`&])", r"\\\1", " ".join(title.split()) or url)
    return f"- [{label}]({quote(url, safe='%/:?#@!$&*+,;=~')})"
