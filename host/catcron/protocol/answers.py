"""The job of rendering an answer."""

from catcron.protocol.structs import Request


class RenderAnswer(Request[str | None]):
    """The answer is HTML, or None if that would be too large."""

    wire_name = "answer.render"
    markdown: str
