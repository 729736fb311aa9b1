"""A model's Markdown as a chat shows it, in HTML that runs nothing and loads no image."""

import re
from collections.abc import Iterator
from typing import Any
from unicodedata import east_asian_width

from linkify_it import LinkifyIt  # type: ignore[import-untyped]
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from catcron.protocol.jobs.models import RenderAnswer
from catcron.rpc.client import Client

# Short rows are padded and a link's address is repeated, so a little text can come to much HTML.
MAX_BLOCK_TOKENS = 60_000
MAX_LINK_CHARACTERS = 2_000_000
_LONGEST_ADDRESS = 8192
_AFTER_BLOCK = {
    **dict.fromkeys(["paragraph_close", "heading_close", "tr_close"], "\n"),
    **dict.fromkeys(["th_close", "td_close"], " · "),
}
# Chinese and Japanese put no space after an address.
_AFTER_ADDRESS = re.compile(r"[\u3000-\u303f\uff00-\uff65]|(?<=[A-Za-z0-9])[\u3040-\u9fff]")


class _TooLargeError(Exception):
    pass


class _Addresses(LinkifyIt):  # type: ignore[misc]
    def match(self, text: str) -> Any:
        return super().match(_AFTER_ADDRESS.sub(" ", text))

    def match_at_start(self, text: str) -> Any:
        return super().match_at_start(_AFTER_ADDRESS.split(text[:_LONGEST_ADDRESS], 1)[0])


def render(job: RenderAnswer, _engine: Client) -> str | None:
    try:
        tokens = _MARKDOWN.parse(job.markdown)
    except _TooLargeError:
        return None
    inline = (child for token in tokens for child in token.children or [])
    linked = sum(len(str(value)) for child in inline for value in child.attrs.values())
    if len(tokens) > MAX_BLOCK_TOKENS or linked > MAX_LINK_CHARACTERS:
        return None
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # The pages' security policy allows no style attribute. Quotes in the text itself are escaped.
    return html.replace(' style="text-align:', ' align="')


def as_plain_text(markdown: str, with_links: bool = False) -> str:
    """For where no Markdown is shown."""
    try:
        tokens = _MARKDOWN.parse(markdown)
    except _TooLargeError:
        return markdown
    pieces: list[str] = []
    for token in tokens:
        if token.children is not None:
            pieces += _plain_inline(token.children, with_links)
        elif token.type == "list_item_open":
            pieces += ["  " * (token.level // 2), f"{token.info}. " if token.info else "• "]
        else:
            pieces.append(token.content + _AFTER_BLOCK.get(token.type, ""))
    return "".join(pieces).replace(" · \n", "\n").strip()


def _plain_inline(tokens: list[Token], with_links: bool) -> Iterator[str]:
    address = ""
    for token in tokens:
        if token.type == "link_open":
            address = "" if token.info == "auto" else f" ({token.attrs['href']})"
        elif token.type == "link_close":
            yield address if with_links else ""
        else:
            yield "\n" if "break" in token.type else token.content


def _stop_if_too_large(state: StateBlock, _start: int, _end: int, _silent: bool) -> bool:
    if len(state.tokens) > MAX_BLOCK_TOKENS:
        raise _TooLargeError
    return False


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「…」**`, which Chinese and Japanese do not write."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    if state.src[start] == "*" and {"W", "F"} & {east_asian_width(before), east_asian_width(after)}:
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


_MARKDOWN = MarkdownIt("js-default", {"html": False, "breaks": True, "linkify": True})
_MARKDOWN.disable("image")
_MARKDOWN.block.ruler.before("table", "size", _stop_if_too_large)
_MARKDOWN.inline.ruler.at("emphasis", _emphasis)
# With no scheme, `notes.md` and `run.sh` would be taken for sites.
_MARKDOWN.linkify = _Addresses(options={"fuzzy_link": False})
