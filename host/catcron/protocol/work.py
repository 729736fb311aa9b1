"""What the engine and a worker say during a run. Both sides are always the same release."""

from catcron.protocol.browser import ShownHtml
from catcron.protocol.conversations import TurnResult
from catcron.protocol.reasons import Words, clip_words, texts
from catcron.protocol.structs import Request
from catcron.protocol.tasks import Run

NOTES_KEPT = 12
MAX_NOTE_CHARACTERS = 700


def add_note(to: Run | TurnResult, note: Words | None) -> None:
    if note:
        to.note_reasons = [*to.note_reasons, clip_words(note, MAX_NOTE_CHARACTERS)][-NOTES_KEPT:]
        to.notes = texts(to.note_reasons)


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
