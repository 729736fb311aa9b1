"""What the engine and a worker say during a run. Both sides are always the same release."""

from catcron.protocol.browser import ShownHtml
from catcron.protocol.errors import clip
from catcron.protocol.structs import Request

NOTES_KEPT = 12
MAX_NOTE_CHARACTERS = 700


def with_note(notes: list[str], note: str | None) -> list[str]:
    return [*notes, clip(note, MAX_NOTE_CHARACTERS)][-NOTES_KEPT:] if note else notes


class PageRequest(Request[ShownHtml]):
    wire_name = "page.read"
    # Empty for the page that a run's own tab shows.
    url: str
    selector: str | None = None


class PageAction(Request[str]):
    """The answer is the name of the control."""

    wire_name = "page.act"
    reference: str
    # The text to fill in, or None for a click.
    value: str | None
