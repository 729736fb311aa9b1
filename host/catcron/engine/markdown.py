"""Markdown from a model, as HTML that runs nothing and has no image that could call home."""


def render(text: str) -> str:
    from markdown_it import MarkdownIt  # Costly, and needed only when a person is looking.

    html: str = MarkdownIt("js-default", {"html": False}).disable("image").render(text)
    # The pages' security policy allows no style attribute. Quotes in the text itself are escaped.
    return html.replace(' style="text-align:', ' align="')
