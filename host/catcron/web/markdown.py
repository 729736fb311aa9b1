"""Turning HTML into Markdown, for a model."""

import re
from typing import Literal

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

from catcron.retry import within
from catcron.web.markup import MAX_DEPTH, SECONDS, too_complex

_TABLE_PART = re.compile(r"<(tr|thead|tbody|tfoot)[\s>]", re.IGNORECASE)


def render(html: str, url: str, form: Literal["markdown", "plain"] = "markdown") -> str:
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
    result = within(SECONDS, lambda: convert(whole, options), too_complex())
    if any("depth" in str(warning.kind).lower() for warning in result.warnings):
        raise too_complex()
    return (result.content or "").strip()
