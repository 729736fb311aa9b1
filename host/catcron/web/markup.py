"""Turning HTML into text."""

import re
from typing import Literal

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from catcron.protocol.errors import CatcronError, clip
from catcron.retry import within

Form = Literal["markdown", "plain"]

MAX_DEPTH = 1000
SECONDS = 15
_TABLE_PART = re.compile(r"<(tr|thead|tbody|tfoot)[\s>]", re.IGNORECASE)
_CONTAINER = re.compile(
    rb"<(/?)(?:div|section|article|blockquote|table|ul|ol|dl)[\s>]", re.IGNORECASE
)


def select(source: str | bytes, selector: str | None) -> tuple[str, str]:
    """A page's title, and the HTML of its body or of the first element that matches."""
    _check_depth(source.encode(errors="replace") if isinstance(source, str) else source)
    tree = within(SECONDS, lambda: LexborHTMLParser(source, encoding=True), _too_complex())
    title = tree.css_first("head > title")
    try:
        element = tree.css_first(selector) if selector else tree.body or tree.root
    except SelectolaxError:
        raise CatcronError(
            "invalidParams", f"selector: “{clip(selector or '')}” is not CSS"
        ) from None
    if element is None:
        raise CatcronError("notFound", f"selector: “{clip(selector or '')}” matches nothing")
    return clip(title.text(strip=True), 300) if title else "", element.html or ""


def render(html: str, url: str, form: Form) -> str:
    # Outside a table, the cells of a row would run together.
    whole = f"<table>{html}</table>" if _TABLE_PART.match(html) else html
    options = ConversionOptions(
        output_format=form,
        base_url=url,
        max_depth=MAX_DEPTH,
        compact_tables=True,
        exclude_selectors=["svg"],
        extract_metadata=False,
        inline_data_media="alt_text_only",
        # Its tidying drops forms and sidebars, which is where a dashboard keeps its figures.
        preprocessing=PreprocessingOptions(enabled=False),
    )
    result = within(SECONDS, lambda: convert(whole, options), _too_complex())
    if any("depth" in str(warning.kind).lower() for warning in result.warnings):
        raise _too_complex()
    return (result.content or "").strip()


def _check_depth(source: bytes) -> None:
    """A rough count, made first because parsing takes time by the square of the depth."""
    depth = 0
    for tag in _CONTAINER.finditer(source):
        depth = max(depth - 1, 0) if tag[1] else depth + 1
        if depth > 5 * MAX_DEPTH:
            raise _too_complex()


def _too_complex() -> CatcronError:
    return CatcronError(
        "limitExceeded",
        f"the page is nested over {MAX_DEPTH:,} levels deep, or takes over {SECONDS} s to read",
    )
